# The command-line program. `cmake --install` puts it in a prefix with all that it loads.

file(GLOB sources CONFIGURE_DEPENDS native/cli/*.cc)
add_executable(shapewright ${sources})
target_compile_definitions(shapewright PRIVATE SHAPEWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(shapewright PRIVATE shapewright::shapewright CLI11::CLI11)
if(APPLE)
  set_target_properties(shapewright PROPERTIES INSTALL_RPATH @loader_path/../lib/shapewright)
else()
  set_target_properties(shapewright PROPERTIES INSTALL_RPATH $ORIGIN/../lib/shapewright)
  if(NOT SHAPEWRIGHT_SANITIZE)
    # Not libgcc too: exceptions pass through the CUDA module, so the two need one unwinder.
    target_link_options(shapewright PRIVATE -static-libstdc++)
  endif()
endif()

install(TARGETS shapewright
        RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES "^libstdc" "^libgcc"  # The system's will do.
                             POST_EXCLUDE_REGEXES "^/(usr/)?lib" "^/System/"
        RUNTIME DESTINATION bin
        LIBRARY DESTINATION lib/shapewright
        FRAMEWORK DESTINATION lib/shapewright)
shapewright_confine_rpath(shapewright bin)
