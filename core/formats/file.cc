#include "core/formats/file.h"

#include <utility>

namespace shapewright {

File File::Holding(std::string name, std::string contents) {
  auto owner = std::make_shared<std::string>(std::move(contents));
  const std::string_view bytes = *owner;
  return {std::move(name), bytes, std::move(owner)};
}

}  // namespace shapewright
