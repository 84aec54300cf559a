#include "output/json.hpp"

#include <nlohmann/json.hpp>

namespace strutt {

struct Json::Document {
  nlohmann::ordered_json root = nlohmann::ordered_json::object();

  nlohmann::ordered_json& at(const std::vector<std::string>& path) {
    nlohmann::ordered_json* place = &root;
    for (const std::string& step : path) place = place->is_array() ? &(*place)[std::stoul(step)] : &(*place)[step];
    return *place;
  }
};

Json::Json() : document_(std::make_shared<Document>()) {}

Json Json::parse(const std::string& text) {
  Json json;
  if (auto root = nlohmann::ordered_json::parse(text, nullptr, false); root.is_object())
    json.document_->root = std::move(root);
  return json;
}

Json Json::operator[](const std::string& key) const {
  Json member = *this;
  member.path_.push_back(key);
  return member;
}

Json Json::append() const {
  nlohmann::ordered_json& list = document_->at(path_);
  list.push_back(nullptr);
  return (*this)[std::to_string(list.size() - 1)];
}

void Json::set(double value) const { document_->at(path_) = value + 0.0; }  // no "-0.0"
void Json::set(bool value) const { document_->at(path_) = value; }
void Json::set_integer(std::int64_t value) const { document_->at(path_) = value; }
void Json::set(const std::string& text) const { document_->at(path_) = text; }
void Json::set(std::span<const double> values) const {
  document_->at(path_) = std::vector(values.begin(), values.end());
}
void Json::set(const std::vector<std::string>& texts) const { document_->at(path_) = texts; }
void Json::set(const Json& other) const {
  nlohmann::ordered_json copy = other.document_->at(other.path_);
  document_->at(path_) = std::move(copy);
}
void Json::set_empty_list() const { document_->at(path_) = nlohmann::ordered_json::array(); }
void Json::set_empty_object() const { document_->at(path_) = nlohmann::ordered_json::object(); }

std::string Json::text() const {
  return document_->at(path_).dump(1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::vector<std::string> Json::strings() const {
  const nlohmann::ordered_json* place = &document_->root;
  for (const std::string& step : path_) {
    if (!place->contains(step)) return {};
    place = &place->at(step);
  }
  std::vector<std::string> found;
  for (const auto& leaf : place->flatten()) {
    if (leaf.is_string()) found.push_back(leaf.get<std::string>());
  }
  return found;
}

}  // namespace strutt
