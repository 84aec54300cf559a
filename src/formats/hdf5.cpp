#include "formats/hdf5.hpp"

#include <fcntl.h>
#include <hdf5.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <functional>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "formats/hdf5_driver.hpp"

namespace strutt {
namespace {

using Extents = std::vector<hsize_t>;

constexpr std::size_t held_values = 4096;         ///< 32 KiB of doubles
constexpr std::size_t largest_chunk = 1U << 17U;  ///< values

std::size_t product(const Hdf5File::Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Keeps HDF5 from printing its error stack, and leaves an embedding program's setting as it was.
class Quiet {
 public:
  Quiet() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Quiet(const Quiet&) = delete;
  Quiet& operator=(const Quiet&) = delete;
  ~Quiet() { H5Eset_auto2(H5E_DEFAULT, printer_, data_); }

 private:
  H5E_auto2_t printer_ = nullptr;
  void* data_ = nullptr;
};

/// The innermost message on HDF5's error stack.
std::string library_reason() {
  std::string reason = "HDF5 failed";
  const auto take = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take, &reason);
  return reason;
}

/// A growing dataset.
struct Rows {
  Extents extents;  ///< as in the file
  std::size_t width = 0;
  std::vector<double> held;
};

}  // namespace

struct Hdf5File::State {
  std::filesystem::path path;
  bool writing;
  hdf5::Disk disk;
  hid_t file = H5I_INVALID_HID;
  std::map<std::string, Rows> growing;
  std::string subject;  ///< the name that the current call is about

  State(std::filesystem::path file_path, bool for_writing) : path(std::move(file_path)), writing(for_writing) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    try {
      close();
    } catch (const std::exception&) {  // only an explicit close can report
      release();
    }
  }

  [[noreturn]] void give_up(const std::string& reason) const {
    fail("cannot {} '{}': {}", writing ? "write" : "read", path.string(), reason);
  }

  void check_disk() const {
    if (disk.error != 0) give_up(std::strerror(disk.error));
  }

  /// Passes on what an HDF5 call returned, unless it failed.
  template <typename Result>
  Result check(Result result) const {
    check_disk();
    if (result < 0) give_up(subject.empty() ? library_reason() : fmt::format("{}: {}", subject, library_reason()));
    return result;
  }

  [[nodiscard]] Handle own(hid_t id) const {
    Handle handle(id);
    check(id);
    return handle;
  }

  /// Runs the HDF5 calls of one operation. Closing a handle may write, so the disk is checked after them all.
  template <typename Action>
  void run(const std::string& name, Action action) {
    check_disk();
    if (file < 0) throw std::logic_error(fmt::format("'{}' is already closed", path.string()));
    const Quiet quiet;
    subject = name;
    action();
    check_disk();
  }

  void open() {
    disk.descriptor = ::open(path.c_str(), O_CLOEXEC | (writing ? O_RDWR | O_CREAT | O_TRUNC : O_RDONLY), 0666);
    if (disk.descriptor < 0) give_up(std::strerror(errno));
    const Quiet quiet;
    const Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
    check(hdf5::use_disk(access, disk) ? 0 : -1);
    file = writing ? H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)
                   : H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
    check(file);
  }

  /// Returns whether HDF5 closed the file in good order.
  bool release() noexcept {
    bool closed = true;
    if (file >= 0) {
      const Quiet quiet;
      closed = H5Fclose(std::exchange(file, H5I_INVALID_HID)) >= 0;
    }
    if (disk.descriptor >= 0 && ::close(std::exchange(disk.descriptor, -1)) != 0 && disk.error == 0) disk.error = errno;
    return closed;
  }

  void close() {
    if (file >= 0 && disk.error == 0) drain_all();
    const bool closed = release();
    check_disk();
    if (!closed) give_up("HDF5 cannot close it");
  }

  [[nodiscard]] Handle with_parents() const {
    Handle links = own(H5Pcreate(H5P_LINK_CREATE));
    check(H5Pset_create_intermediate_group(links, 1));
    check(H5Pset_char_encoding(links, H5T_CSET_UTF8));
    return links;
  }

  [[nodiscard]] Handle text_type() const {
    Handle type = own(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, H5T_VARIABLE));
    check(H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
  }

  /// A scalar without extents.
  [[nodiscard]] Handle space(const Extents& extents, const hsize_t* largest = nullptr) const {
    return own(extents.empty() ? H5Screate(H5S_SCALAR)
                               : H5Screate_simple(static_cast<int>(extents.size()), extents.data(), largest));
  }

  [[nodiscard]] Handle new_dataset(hid_t type, hid_t dataspace, const Extents& chunk = {}) const {
    const Handle layout = own(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_obj_track_times(layout, false));
    if (!chunk.empty()) check(H5Pset_chunk(layout, static_cast<int>(chunk.size()), chunk.data()));
    return own(H5Dcreate2(file, subject.c_str(), type, dataspace, with_parents(), layout, H5P_DEFAULT));
  }

  [[nodiscard]] Handle dataset() const { return own(H5Dopen2(file, subject.c_str(), H5P_DEFAULT)); }

  /// H5Lexists fails, and does not say no, where a parent is missing.
  [[nodiscard]] bool exists() const { return subject == "/" || H5Lexists(file, subject.c_str(), H5P_DEFAULT) > 0; }

  template <typename Value>
  void write(const std::string& name, hid_t type, std::span<const Value> values, const Shape& shape) {
    if (!shape.empty() && product(shape) != values.size()) {
      throw std::logic_error(fmt::format("{} values do not fill the shape of '{}'", values.size(), name));
    }
    run(name, [&] {
      const Handle set =
          new_dataset(type, space(shape.empty() ? Extents{values.size()} : Extents(shape.begin(), shape.end())));
      if (!values.empty()) check(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    });
  }

  template <typename Value>
  std::vector<Value> read(const std::string& name, hid_t type, std::optional<Slice> slice = {}) {
    drain(name);
    std::vector<Value> values;
    run(name, [&] {
      const Handle set = dataset();
      const Handle stored = own(H5Dget_type(set));
      if (std::is_integral_v<Value> && (H5Tget_class(stored) != H5T_INTEGER || H5Tget_size(stored) > sizeof(Value))) {
        give_up(fmt::format("{}: its values are not integers of at most {} bits", name, 8 * sizeof(Value)));
      }
      const Handle source = own(H5Dget_space(set));
      if (slice) {
        Extents count(check(H5Sget_simple_extent_ndims(source)));
        check(H5Sget_simple_extent_dims(source, count.data(), nullptr));
        if (count.empty() || slice->first + slice->count > count[0]) give_up(name + ": it has too few rows");
        if (slice->count == 0) return;
        Extents start(count.size());
        start[0] = slice->first;
        count[0] = slice->count;
        check(H5Sselect_hyperslab(source, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
      }
      values.resize(check(H5Sget_select_npoints(source)));
      if (!values.empty()) check(H5Dread(set, type, space({values.size()}), source, H5P_DEFAULT, values.data()));
    });
    return values;
  }

  void require_one_value(hid_t dataspace) const {
    if (H5Sget_simple_extent_npoints(own(dataspace)) != 1) give_up(subject + ": it is not a single value");
  }

  void extend(const std::string& name, Rows& rows, std::span<const double> values) {
    if (values.empty()) return;
    run(name, [&] {
      Extents start(rows.extents.size());
      Extents count = rows.extents;
      start[0] = rows.extents[0];
      count[0] = values.size() / rows.width;
      rows.extents[0] += count[0];
      const Handle set = dataset();
      check(H5Dset_extent(set, rows.extents.data()));
      const Handle target = own(H5Dget_space(set));
      check(H5Sselect_hyperslab(target, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
      check(H5Dwrite(set, H5T_NATIVE_DOUBLE, space(count), target, H5P_DEFAULT, values.data()));
    });
  }

  void drain(const std::string& name) {
    if (const auto found = growing.find(name); found != growing.end()) {
      extend(name, found->second, std::exchange(found->second.held, {}));
    }
  }

  void drain_all() {
    for (const auto& entry : growing) drain(entry.first);
  }
};

namespace {

/// Takes over a string that HDF5 has allocated.
std::string adopt(char* text) {
  const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
  return text == nullptr ? "" : text;
}

}  // namespace

Hdf5File::Hdf5File(std::unique_ptr<State> state) : state_(std::move(state)) { state_->open(); }
Hdf5File::Hdf5File(Hdf5File&&) noexcept = default;
Hdf5File& Hdf5File::operator=(Hdf5File&&) noexcept = default;
Hdf5File::~Hdf5File() = default;

Hdf5File Hdf5File::create(const std::filesystem::path& path) { return Hdf5File(std::make_unique<State>(path, true)); }
Hdf5File Hdf5File::open(const std::filesystem::path& path) { return Hdf5File(std::make_unique<State>(path, false)); }

const std::filesystem::path& Hdf5File::path() const { return state_->path; }

void Hdf5File::set_attribute(const std::string& object, const std::string& key, const Attribute& value) {
  State& s = *state_;
  s.run(object, [&] {
    const Handle owner =
        s.own(s.exists() ? H5Oopen(s.file, object.c_str(), H5P_DEFAULT)
                         : H5Gcreate2(s.file, object.c_str(), s.with_parents(), H5P_DEFAULT, H5P_DEFAULT));
    if (s.check(H5Aexists(owner, key.c_str())) > 0) s.check(H5Adelete(owner, key.c_str()));
    const auto store = [&](hid_t type, const void* data) {
      s.check(H5Awrite(s.own(H5Acreate2(owner, key.c_str(), type, s.space({}), H5P_DEFAULT, H5P_DEFAULT)), type, data));
    };
    if (const auto* text = std::get_if<std::string>(&value)) {
      const char* letters = text->c_str();
      store(s.text_type(), &letters);
    } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      store(H5T_NATIVE_INT64, integer);
    } else {
      store(H5T_NATIVE_DOUBLE, &std::get<double>(value));
    }
  });
}

void Hdf5File::write(const std::string& name, std::span<const double> values, const Shape& shape) {
  state_->write(name, H5T_NATIVE_DOUBLE, values, shape);
}

void Hdf5File::write(const std::string& name, std::span<const std::int64_t> values, const Shape& shape) {
  state_->write(name, H5T_NATIVE_INT64, values, shape);
}

void Hdf5File::write(const std::string& name, std::span<const std::uint8_t> values, const Shape& shape) {
  state_->write(name, H5T_NATIVE_UINT8, values, shape);
}

void Hdf5File::write_text(const std::string& name, std::string_view text) {
  State& s = *state_;
  if (text.find('\0') != std::string_view::npos) s.give_up(name + ": HDF5 text cannot hold a NUL character");
  s.run(name, [&] {
    const std::string terminated(text);
    const char* letters = terminated.c_str();
    const Handle type = s.text_type();
    s.check(H5Dwrite(s.new_dataset(type, s.space({})), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, &letters));
  });
}

void Hdf5File::start_rows(const std::string& name, const Shape& row_shape) {
  State& s = *state_;
  Rows rows{.extents = {0}, .width = product(row_shape), .held = {}};
  rows.extents.insert(rows.extents.end(), row_shape.begin(), row_shape.end());
  Extents largest = rows.extents;
  Extents chunk = rows.extents;
  largest[0] = H5S_UNLIMITED;
  chunk[0] = std::max<std::size_t>(1, held_values / std::max<std::size_t>(1, rows.width));
  if (rows.width > largest_chunk) chunk[1] = 1 + (chunk[1] - 1) / (1 + rows.width / largest_chunk);
  for (std::size_t i = 1; i < chunk.size(); ++i) {
    if (chunk[i] == 0) chunk[i] = largest[i] = 1;  // HDF5 has no empty chunks
  }
  s.run(name,
        [&] { const Handle set = s.new_dataset(H5T_NATIVE_DOUBLE, s.space(rows.extents, largest.data()), chunk); });
  s.growing.emplace(name, std::move(rows));
}

void Hdf5File::append(const std::string& name, std::span<const double> rows) {
  State& s = *state_;
  s.check_disk();
  const auto found = s.growing.find(name);
  if (found == s.growing.end() || s.file < 0) throw std::logic_error(fmt::format("'{}' takes no rows", name));
  if (rows.empty()) return;
  Rows& target = found->second;
  if (target.width == 0 || rows.size() % target.width != 0) {
    throw std::logic_error(fmt::format("{} values are not whole rows of '{}'", rows.size(), name));
  }
  if (target.held.size() + rows.size() > held_values) s.drain(name);
  if (rows.size() > held_values) {
    s.extend(name, target, rows);
  } else {
    target.held.insert(target.held.end(), rows.begin(), rows.end());
  }
}

void Hdf5File::flush() {
  State& s = *state_;
  s.drain_all();
  s.run("", [&] { s.check(H5Fflush(s.file, H5F_SCOPE_LOCAL)); });
}

void Hdf5File::close() { state_->close(); }

bool Hdf5File::contains(const std::string& name) const {
  bool found = false;
  state_->run(name, [&] { found = state_->exists(); });
  return found;
}

Hdf5File::Shape Hdf5File::shape(const std::string& name) const {
  State& s = *state_;
  s.drain(name);
  Extents extents;
  s.run(name, [&] {
    const Handle dataspace = s.own(H5Dget_space(s.dataset()));
    extents.resize(s.check(H5Sget_simple_extent_ndims(dataspace)));
    s.check(H5Sget_simple_extent_dims(dataspace, extents.data(), nullptr));
  });
  return {extents.begin(), extents.end()};
}

Hdf5File::Attribute Hdf5File::attribute(const std::string& object, const std::string& key) const {
  State& s = *state_;
  Attribute value;
  s.run(object, [&] {
    const Handle stored = s.own(H5Aopen_by_name(s.file, object.c_str(), key.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    s.require_one_value(H5Aget_space(stored));
    const H5T_class_t kind = H5Tget_class(s.own(H5Aget_type(stored)));
    if (kind == H5T_STRING) {
      char* letters = nullptr;
      s.check(H5Aread(stored, s.text_type(), &letters));
      value = adopt(letters);
    } else if (kind == H5T_INTEGER) {
      s.check(H5Aread(stored, H5T_NATIVE_INT64, &value.emplace<std::int64_t>()));
    } else {
      s.check(H5Aread(stored, H5T_NATIVE_DOUBLE, &value.emplace<double>()));
    }
  });
  return value;
}

std::vector<double> Hdf5File::read_doubles(const std::string& name, std::optional<Slice> slice) const {
  return state_->read<double>(name, H5T_NATIVE_DOUBLE, slice);
}

std::vector<std::int64_t> Hdf5File::read_integers(const std::string& name, std::optional<Slice> slice) const {
  return state_->read<std::int64_t>(name, H5T_NATIVE_INT64, slice);
}

std::vector<std::uint8_t> Hdf5File::read_bytes(const std::string& name) const {
  return state_->read<std::uint8_t>(name, H5T_NATIVE_UINT8);
}

std::string Hdf5File::read_text(const std::string& name) const {
  State& s = *state_;
  char* letters = nullptr;
  s.run(name, [&] {
    const Handle set = s.dataset();
    s.require_one_value(H5Dget_space(set));
    s.check(H5Dread(set, s.text_type(), H5S_ALL, H5S_ALL, H5P_DEFAULT, &letters));
  });
  return adopt(letters);
}

}  // namespace strutt
