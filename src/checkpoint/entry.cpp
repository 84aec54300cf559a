#include "checkpoint/entry.hpp"

#include <array>
#include <unordered_map>

#include "base/error.hpp"

namespace strutt::checkpoint {
namespace {

constexpr std::string_view file_prefix = "file/";
constexpr std::uint64_t rows_at_once = 1U << 16U;

using RowOfKey = std::unordered_map<std::int64_t, std::size_t>;

/// Takes the rows that it finds out of `wanted`.
void fill_from(ShardReader& shard, const std::string& table, const Rows<double>& rows, RowOfKey& wanted) {
  const ShardReader::Section& keys = shard.section(table + "/keys", Kind::integers);
  for (std::uint64_t first = 0; first * sizeof(std::int64_t) < keys.bytes; first += rows_at_once) {
    const std::vector<std::int64_t> chunk = shard.values<std::int64_t>(keys, first, rows_at_once);
    std::vector<std::array<std::size_t, 2>> moves;
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      if (const auto row = wanted.extract(chunk[i])) moves.push_back({i, row.mapped()});
    }
    if (moves.empty()) continue;
    for (const auto& [name, column] : rows.columns) {
      const std::vector<double> values =
          shard.values<double>(shard.section(fmt::format("{}/{}", table, name), Kind::doubles), first, rows_at_once);
      if (values.size() != chunk.size()) fail("`{}/{}` has another length than its keys", table, name);
      for (const auto& [from, to] : moves) column[to] = values[from];
    }
  }
}

}  // namespace

void Entry::write(ShardWriter& shard, bool with_notes) const {
  if (with_notes) {
    for (const auto& [name, list] : texts) {
      for (const std::string& text : list) shard.add(name, text);
    }
    for (const auto& [name, values] : numbers) shard.add(name, values);
    for (const auto& [path, mark] : files) {
      shard.add(std::string(file_prefix) + path,
                std::array<std::int64_t, 2>{static_cast<std::int64_t>(mark.length), mark.crc});
    }
  }
  for (const auto& [table, rows] : tables) {
    shard.add(table + "/keys", rows.keys);
    for (const auto& [name, column] : rows.columns)
      shard.add(fmt::format("{}/{}", table, name), column.first(std::min(column.size(), rows.keys.size())));
  }
}

Stored::Stored(std::vector<std::filesystem::path> shards) : shards_(std::move(shards)) {
  ShardReader head(shards_.at(0));
  for (const auto& [name, section] : head.sections()) {
    if (name.starts_with(file_prefix)) {
      const std::vector<std::int64_t> mark = head.values<std::int64_t>(section);
      if (mark.size() != 2) fail("`{}` is no length and checksum", name);
      files[name.substr(file_prefix.size())] = {static_cast<std::uint64_t>(mark[0]),
                                                static_cast<std::uint32_t>(mark[1])};
    }
    if (name.find('/') != std::string::npos) continue;
    if (section.kind == Kind::text) texts[name].push_back(head.text(section));
    if (section.kind == Kind::doubles) numbers[name] = head.values<double>(section);
  }
}

std::vector<std::string> Stored::list(const std::string& name) const {
  return texts.contains(name) ? texts.at(name) : std::vector<std::string>();
}

const std::string& Stored::text(const std::string& name) const {
  if (!texts.contains(name)) fail("it lacks `{}`", name);
  return texts.at(name).front();
}

const std::vector<double>& Stored::values(const std::string& name) const {
  if (!numbers.contains(name)) fail("it lacks `{}`", name);
  return numbers.at(name);
}

const std::vector<double>& Stored::values(const std::string& name, std::size_t count) const {
  if (values(name).size() != count) fail("`{}` has {} numbers, not {}", name, values(name).size(), count);
  return values(name);
}

void Stored::fill(const std::string& table, const Rows<double>& rows) const {
  RowOfKey wanted(rows.keys.size());
  for (std::size_t i = 0; i < rows.keys.size(); ++i) wanted.emplace(rows.keys[i], i);
  for (std::size_t s = 0; s < shards_.size() && !wanted.empty(); ++s) {
    ShardReader shard(shards_[s]);
    fill_from(shard, table, rows, wanted);
  }
  if (!wanted.empty()) fail("`{}` lacks {} row(s)", table, wanted.size());
}

}  // namespace strutt::checkpoint
