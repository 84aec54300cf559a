#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace strutt {

/// An HDF5 file on one process. It takes no file lock. Names are paths such as "analyses/quake/time"; missing groups
/// are made on the way. Every failure throws AnalysisError; after a failure to write, so does every later call.
class Hdf5File {
 public:
  /// Extents, slowest first: values are row-major. A Block's values() have the shape {columns, rows}.
  using Shape = std::vector<std::size_t>;
  using Attribute = std::variant<std::string, std::int64_t, double>;
  /// Some rows of a dataset.
  struct Slice {
    std::size_t first;
    std::size_t count;
  };

  /// Of 64 bits.
  enum class Number : std::uint8_t { real, integer };

  /// Replaces any file at `path`.
  static Hdf5File create(const std::filesystem::path& path);
  /// For reading only.
  static Hdf5File open(const std::filesystem::path& path);

  Hdf5File(Hdf5File&&) noexcept;
  Hdf5File& operator=(Hdf5File&&) noexcept;
  ~Hdf5File();

  [[nodiscard]] const std::filesystem::path& path() const;

  /// Sets or replaces an attribute of `object`, which becomes a group if it does not exist. The root is "/".
  void set_attribute(const std::string& object, const std::string& key, const Attribute& value);
  template <std::integral Integer>
  void set_attribute(const std::string& object, const std::string& key, Integer value) {
    set_attribute(object, key, Attribute(static_cast<std::int64_t>(value)));
  }

  /// A whole dataset under a name that is free. Without a shape it is a plain list.
  void write(const std::string& name, std::span<const double> values, const Shape& shape = {});
  void write(const std::string& name, std::span<const std::int64_t> values, const Shape& shape = {});
  void write(const std::string& name, std::span<const std::uint8_t> values, const Shape& shape = {});
  /// One UTF-8 string.
  void write_text(const std::string& name, std::string_view text);

  /// Starts an empty dataset of doubles with the shape {rows, row_shape...}. Without a shape a row is one number.
  void start_rows(const std::string& name, const Shape& row_shape = {});
  /// Adds one or more whole rows. At most 32 KiB a dataset are held back, until flush() or close().
  void append(const std::string& name, std::span<const double> rows);

  /// Fails unless the disk has room for so much more. Unlike other failures, this one leaves the file in good order.
  void require_room(std::size_t bytes);
  /// Makes a dataset, to be filled in blocks, and has the disk set its space aside. Returns its offset in the file.
  std::uint64_t reserve(const std::string& name, Number number, const Shape& shape);
  void write_block(const std::string& name, const Shape& start, const Shape& count, Number number, const void* values);

  /// Copies a dataset or a group of another file to the same name, which must be free.
  void copy(const Hdf5File& from, const std::string& name);
  /// Removes a dataset or a group, if it is there.
  void remove(const std::string& name);

  /// Leaves a file that another program can read, even if this one is killed afterwards.
  void flush();
  /// The destructor closes too, but cannot report a failure.
  void close();
  /// Goes on after close(), with what others have written since.
  void reopen();

  [[nodiscard]] bool contains(const std::string& name) const;
  [[nodiscard]] Shape shape(const std::string& name) const;
  [[nodiscard]] Attribute attribute(const std::string& object, const std::string& key) const;
  [[nodiscard]] std::vector<double> read_doubles(const std::string& name, std::optional<Slice> slice = {}) const;
  [[nodiscard]] std::vector<std::int64_t> read_integers(const std::string& name, std::optional<Slice> slice = {}) const;
  [[nodiscard]] std::vector<std::uint8_t> read_bytes(const std::string& name) const;
  [[nodiscard]] std::string read_text(const std::string& name) const;

 private:
  struct State;
  explicit Hdf5File(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace strutt
