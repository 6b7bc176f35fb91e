# Only the part that solves links Kokkos, so that a GPU compiler never sees the parsers.
add_library(tercet_cli_solve STATIC solve_table.cpp)
tercet_target_settings(tercet_cli_solve)
target_link_libraries(tercet_cli_solve PRIVATE Tercet::tercet)

add_library(tercet_cli_text OBJECT main.cpp numbers.cpp read_table.cpp solve_command.cpp write_table.cpp)
tercet_target_settings(tercet_cli_text)
target_link_libraries(tercet_cli_text PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(tercet_cli_text PRIVATE TERCET_VERSION="${PROJECT_VERSION}")
tercet_keep_from_gpu_compiler(tercet_cli_text)

add_executable(tercet_cli)
target_link_libraries(tercet_cli PRIVATE tercet_cli_text tercet_cli_solve)
set_target_properties(tercet_cli PROPERTIES OUTPUT_NAME tercet INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tercet_cli)
