// Evolves a formula that fits a table. Each generation is scored in one call, and its best become parents.
#include <tercet/population.hpp>
#include <tercet/top_k.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <random>
#include <set>
#include <string>
#include <vector>

using tercet::Expression;
using tercet::Operation;

constexpr int case_count = 256;
constexpr int population_size = 2000;
constexpr int parent_count = 200;
constexpr int largest_tree = 25;

class Breeder {
 public:
  /// A formula that has not been tried: a random one, or else a parent with a subtree from chance or a mate.
  Expression child(const std::vector<Expression>& parents) {
    for (;;) {
      Expression tree = random_tree();
      if (!parents.empty()) {
        const Expression& parent = parents[below(parents.size())];
        const Expression& mate = parents[below(parents.size())];
        const int node = below(parent.size());
        if (below(2) == 0) tree = mate.subtree(below(mate.size()));
        if (below(2) == 0) tree = joined(parent.subtree(node), tree);
        tree = parent.replaced(node, tree);
      }
      if (tree.size() <= largest_tree && tried_.insert(tree.text()).second) return tree;
    }
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  Expression leaf() {
    return below(4) == 0 ? Expression(1 + below(3)) : Expression::named(below(2) == 0 ? "x" : "y");
  }

  Expression joined(const Expression& a, const Expression& b) {
    constexpr std::array operations{Operation::add, Operation::subtract, Operation::multiply,
                                    Operation::divide};
    return {operations[below(operations.size())], {a, b}};
  }

  Expression random_tree() {
    Expression tree = leaf();
    for (int more = below(5); more > 0; --more) tree = below(4) == 0 ? sin(tree) : joined(tree, leaf());
    return tree;
  }

  std::mt19937 random_{1};  // NOLINT(cert-msc*, bugprone-random-generator-seed): runs repeat.
  std::set<std::string> tried_;
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  // The law that is to be found.
  const Kokkos::View<double**> cases("cases", case_count, 2);
  const Kokkos::View<double*> targets("targets", case_count);
  Kokkos::parallel_for(
      "measure", case_count, KOKKOS_LAMBDA(int i) {
        const double x = cases(i, 0) = 3 * std::sin(1.0 * i);
        const double y = cases(i, 1) = 3 * std::cos(2.7 * i);
        targets(i) = (x * x * y) + (3 * std::sin(x)) - y;
      });

  const Kokkos::View<double*> scores("scores", population_size);
  const Kokkos::View<double*> best_scores("best scores", parent_count);
  const Kokkos::View<tercet::Index*> best("best", parent_count);
  Breeder breeder;
  std::vector<Expression> parents;
  for (int generation = 0; generation < 200; ++generation) {
    std::vector<tercet::Formula> formulas;
    for (std::size_t k = 0; k < population_size; ++k) {
      // The best tenth of the parents live on.
      const bool survives = k < parents.size() / 10;
      formulas.push_back(tercet::Formula(survives ? parents[k] : breeder.child(parents), {"x", "y"}));
    }

    // A formula that divides by zero scores infinity, so none needs protecting.
    tercet::score(exec, tercet::Population(formulas), cases, targets, scores);
    tercet::top_k(exec, scores, best_scores, best, {tercet::Order::smallest});

    const auto chosen = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, best);
    parents.clear();
    for (int k = 0; k < parent_count; ++k) parents.push_back(formulas[chosen(k)].expression());
    double error = 0;
    Kokkos::deep_copy(error, Kokkos::subview(best_scores, 0));
    std::cout << generation << ": " << parents[0].text() << " has the squared error " << error << '\n';
    if (error < 1e-20) return 0;
  }
  return 1;
}
