# An outside project in one LANGUAGE, which builds SOURCE against Tercet::COMPONENT and runs it as a test.
# It has the policies of an old CMake, as many do.
cmake_minimum_required(VERSION 3.12)
project(Consumer LANGUAGES ${LANGUAGE})

if(TERCET_SOURCE)
  enable_language(CXX)
  add_subdirectory(${TERCET_SOURCE} tercet)
elseif(TERCET_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Tercet GIT_REPOSITORY ${TERCET_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(Tercet)
else()
  find_package(Tercet 0.1 REQUIRED COMPONENTS ${COMPONENT})
endif()

if(NOT COMPONENT)
  set(COMPONENT tercet)
endif()
add_executable(consumer ${SOURCE} ${MORE_SOURCES})
target_link_libraries(consumer PRIVATE ${LINK_FIRST} Tercet::${COMPONENT})
if(NOT LANGUAGE STREQUAL "Fortran")
  target_link_libraries(consumer PRIVATE m)
endif()

enable_testing()
add_test(NAME consumer COMMAND consumer)
