#pragma once

#include <memory>
#include <span>

#include "native/cli/command.h"

namespace shapewright::cli {

// The command that the arguments choose, with its options filled in. Null once it has printed the
// help or the version instead. Throws Error.
Command* ParseCommandLine(int argc, char** argv,
                          std::span<const std::unique_ptr<Command>> commands);

}  // namespace shapewright::cli
