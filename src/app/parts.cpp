#include "app/parts.hpp"

#include "base/error.hpp"
#include "output/comparison.hpp"

namespace strutt {

void require_same_origin(const std::filesystem::path& file, int format, const std::string& inputs,
                         const std::string& wanted) {
  if (format == 0) reject({file.string()}, "this is no part of a job array; run that part again");
  if (format != part_format) {
    reject({file.string()}, "this part has format {}, and this version of Strutt reads format {}; run it again", format,
           part_format);
  }
  if (inputs == wanted) return;
  reject({file.string()},
         "this part comes from different inputs: the deck, a file that it names or --set has changed. Give merge the "
         "same deck and --set options, or run the part again");
}

}  // namespace strutt
