// Modules that the files of real networks use around their layers. None reaches outside the script.

#include "core/script/library/library.h"

namespace shapewright::script {
namespace {

constexpr std::string_view kSys = R"py(
path, argv, version_info, maxsize = [], ['script'], (3, 11, 0), 9223372036854775807
def setrecursionlimit(limit): pass
)py";

constexpr std::string_view kOs = R"py(
environ = {}
getenv = environ.get
)py";

constexpr std::string_view kPath = R"py(
def join(first, *parts):
    for part in parts:
        first = part if part[:1] == '/' else first + '/' * (first[-1:] not in '/') + part
    return first
def dirname(path):
    head = path[:path.rfind('/') + 1]
    return head.rstrip('/') or head
def abspath(path): return path
realpath = expanduser = abspath
)py";

constexpr std::string_view kLogging = R"py(
DEBUG, INFO, WARNING, ERROR = 10, 20, 30, 40
def _ignore(*args, **kwargs): pass
basicConfig = debug = info = warning = warn = error = _ignore
filterwarnings = simplefilter = setLevel = _ignore
def getLogger(name=None):
    import logging
    return logging
)py";

constexpr std::string_view kTypes = R"py(
class SimpleNamespace:
    def __init__(self, **kwargs):
        for name in kwargs: setattr(self, name, kwargs[name])
)py";

constexpr std::string_view kArgparse = R"py(
from types import SimpleNamespace as Namespace
class ArgumentParser:
    def __init__(self, *args, **kwargs): self._defaults = {}
    def add_argument_group(self, *args, **kwargs): return self
    def add_argument(self, *flags, action=None, type=str, dest=None, **kwargs):
        flag = next((flag for flag in flags if flag[:2] == '--'), flags[0])
        if kwargs.get('required') or flag[0] != '-' and 'nargs' not in kwargs:
            raise ValueError(f'scripts have no command line, so `{flag}` needs a default')
        value = kwargs.get('default', {'store_true': False, 'store_false': True}.get(action))
        name = dest or flag.lstrip('-').replace('-', '_')
        self._defaults.setdefault(name, type(value) if isinstance(value, str) else value)
    def set_defaults(self, **kwargs): self._defaults.update(kwargs)
    def parse_args(self, args=None):
        if args: raise ValueError('scripts take only the defaults of arguments')
        return Namespace(**self._defaults)
    def parse_known_args(self, args=None): return self.parse_args(args), []
)py";

}  // namespace

void AddHousekeepingModules(Library& library) {
  library.modules.insert(library.modules.end(), {{"sys", {}, kSys},
                                                 {"os", {}, kOs},
                                                 {"os.path", {}, kPath},
                                                 {"logging warnings", {}, kLogging},
                                                 {"types", {}, kTypes},
                                                 {"argparse", {}, kArgparse}});
}

}  // namespace shapewright::script
