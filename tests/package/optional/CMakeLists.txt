# An outside project that can do without Tercet, and says why it has to.
cmake_minimum_required(VERSION 3.12)
project(Optional LANGUAGES CXX)
find_package(Tercet QUIET)
if(NOT Tercet_FOUND AND NOT TARGET Tercet::tercet)
  message(STATUS "Going on without it: ${Tercet_NOT_FOUND_MESSAGE}")
endif()
