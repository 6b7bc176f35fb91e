cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

if(TERCET_SOURCE)
  add_subdirectory(${TERCET_SOURCE} tercet)
else()
  find_package(Tercet 0.1 REQUIRED)
endif()

add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE Tercet::tercet)
