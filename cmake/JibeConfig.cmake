# find_package(Jibe) gives the library Jibe::jibe, the command Jibe::cli and jibe_add_plugin().
include("${CMAKE_CURRENT_LIST_DIR}/JibeTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/JibePlugin.cmake")
