#pragma once

#include <string>
#include <string_view>

namespace strutt {

/// An <svg> element to stand inside an HTML page. It has no ids, so a page may hold any number of them.
struct Svg {
  std::string markup{};
};

/// Text made safe for the content or a quoted attribute of HTML or XML. Control characters and bytes that are not
/// UTF-8 become U+FFFD.
std::string escape_markup(std::string_view text);

/// RFC 4648.
std::string base64(std::string_view bytes);

}  // namespace strutt
