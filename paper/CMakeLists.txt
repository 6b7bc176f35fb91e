add_library(tercet_paper_problems INTERFACE)
target_include_directories(tercet_paper_problems INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tercet_paper_problems INTERFACE Tercet::tercet)

if(TERCET_BUILD_EXAMPLES)
  add_executable(tercet_paper solve_problems.cpp)
  tercet_target_settings(tercet_paper)
  target_link_libraries(tercet_paper PRIVATE tercet_paper_problems)
endif()
