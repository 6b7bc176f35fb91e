/// \file
/// Prints a hash of the bits of several results, for same_bits.cmake to compare between thread counts.
#include <tercet/tercet.hpp>

#include <functional>
#include <iostream>
#include <string_view>

#include "support/views.hpp"

namespace {

void print_hash(const test::Vector& values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  std::cout << "bits " << std::hash<std::string_view>{}(bytes) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const test::Vector b = test::make_vector(test::Shape::rough, 5'000'001);
  print_hash(test::solve<double>(tercet::Toeplitz(1, 4, 1), b).x);
  print_hash(test::solve<float>(tercet::Toeplitz(-1, 2, -1), b).x);
  print_hash(test::solve<double>(tercet::Recurrence(0.99999).backward(), b).x);

  const auto values = test::to_view<double>(b);
  print_hash({tercet::reduce(test::Exec{}, values)});
  tercet::inclusive_scan(test::Exec{}, values, values);
  print_hash(test::to_vector(values));
  return 0;
}
