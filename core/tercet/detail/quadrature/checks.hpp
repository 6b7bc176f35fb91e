/// \file
/// The checks on the values of arguments. Each throws std::invalid_argument. Free of Kokkos.
#pragma once

#include <tercet/integral.hpp>

#include <optional>

namespace tercet::detail::quadrature {

void check_rule(double a, double b, const Rule& rule);

/// Returns the tolerance, or `otherwise` if there is none.
double checked_tolerance(const char* name, std::optional<double> tolerance, double otherwise);
void check_points(const Adaptive& options);
void check_breaks(const Adaptive& options);
void check_limits(Index which, double a, double b);

void check_kind_for_samples(const char* call, RuleKind kind);
void check_step(const char* call, double step);
void check_grid(const char* call, Index positions, Index samples);
/// `turn` is the first position that is out of order, or `count` or more if there is none.
void check_order(const char* call, Index turn, Index count);

}  // namespace tercet::detail::quadrature
