#include "tests/support/backends.h"

#include "kernels/reference/reference_backend.h"

namespace shapewright {

std::vector<std::string> BackendNames() { return {"reference"}; }

std::shared_ptr<Backend> MakeBackend(const std::string&) { return MakeReferenceBackend(); }

}  // namespace shapewright
