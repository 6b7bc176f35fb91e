// The three uses of top-k: one large array, every row of a batch, and values that are never stored.
#include <tercet/reduce.hpp>
#include <tercet/top_k.hpp>

#include <iostream>

using tercet::Index;

// How far a point of a line is from the position 700.25.
struct Distance {
  KOKKOS_FUNCTION double operator()(Index i) const {
    const double offset = static_cast<double>(i) - 700.25;
    return offset < 0 ? -offset : offset;
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const auto on_host = [](const auto& view) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  };

  constexpr int rows = 25000;
  constexpr int columns = 40;
  constexpr int n = rows * columns;
  const Kokkos::View<double*> distances("distances", n);
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { distances(i) = Distance{}(i); });

  // The three nearest points. k is the length of the results.
  const Kokkos::View<double*> values("values", 3);
  const Kokkos::View<Index*> indices("indices", 3);
  tercet::top_k(exec, distances, values, indices, {tercet::Order::smallest});
  const auto nearest = on_host(indices);
  std::cout << "nearest: " << nearest(0) << ' ' << nearest(1) << ' ' << nearest(2) << '\n';

  // The ten farthest of each row of 40.
  const Kokkos::View<double**, Kokkos::LayoutRight> table(distances.data(), rows, columns);
  const Kokkos::View<double**> row_values("row values", rows, 10);
  const Kokkos::View<Index**> row_indices("row indices", rows, 10);
  tercet::top_k(exec, table, row_values, row_indices, tercet::Axis{1});
  const auto farthest = on_host(row_indices);
  std::cout << "farthest in the first and last rows: " << farthest(0, 0) << ' ' << farthest(rows - 1, 0)
            << '\n';

  // The three nearest again, without an array. In a kernel of your own, call push(value, index) on a Nearest.
  using Nearest = tercet::TopK<3, double, tercet::Order::smallest>;
  const Nearest best = tercet::reduce(exec, tercet::generated(n, Distance{}), Nearest::Monoid{});
  std::cout << "third nearest: " << best.index(2) << ", at " << best.value(2) << '\n';

  const bool is_right = nearest(0) == 700 && nearest(1) == 701 && nearest(2) == 699 && farthest(0, 0) == 0 &&
                        farthest(rows - 1, 0) == columns - 1 && best.index(2) == 699;
  return is_right ? 0 : 1;
}
