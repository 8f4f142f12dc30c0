# The Python package. It is put together in <build>/python, and installed from there.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

set(staging ${PROJECT_BINARY_DIR}/python)
file(GLOB sources CONFIGURE_DEPENDS native/python/bindings/*.cc)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_compile_definitions(_core PRIVATE SHAPEWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE shapewright::shapewright)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${staging}/shapewright)
if(APPLE)
  set_target_properties(_core PROPERTIES INSTALL_RPATH @loader_path/lib/shapewright)
else()
  set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/lib/shapewright)
  target_link_options(_core PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()

file(GLOB_RECURSE modules CONFIGURE_DEPENDS native/python/shapewright/*.py)
add_custom_command(
  OUTPUT ${staging}/shapewright/_core.pyi WORKING_DIRECTORY ${staging}
  DEPENDS _core ${modules} native/python/write_stubs.py
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/native/python/shapewright shapewright
  COMMAND ${Python_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/native/python/write_stubs.py ${staging}
  COMMAND ${Python_EXECUTABLE} -B -m nanobind.stubgen --quiet --module shapewright._core
  COMMENT "Putting the Python package together" VERBATIM)
add_custom_target(python_package ALL DEPENDS ${staging}/shapewright/_core.pyi)

install(TARGETS _core LIBRARY DESTINATION .)
shapewright_confine_rpath(_core .)
install(DIRECTORY ${staging}/shapewright/ DESTINATION .
        FILES_MATCHING PATTERN *.py PATTERN *.pyi PATTERN py.typed PATTERN __pycache__ EXCLUDE)

# It takes Emscripten and Node to build, so it is there only if `make site` has run.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/build/site/embed/ DESTINATION _widget OPTIONAL)
