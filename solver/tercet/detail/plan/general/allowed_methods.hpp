#pragma once

#include <tercet/detail/plan/schedule.hpp>
#include <tercet/detail/schemes/scheme.hpp>
#include <tercet/detail/tuning.hpp>

#include <stdexcept>

namespace tercet::detail {

/// The method of `options`. Throws std::invalid_argument unless they are for a `Tridiagonal`.
inline Method general_method(const Options& options) {
  const Method method = options.method;
  require_method(method,
                 method == Method::automatic || method == Method::partition || method == Method::pivoting,
                 "a Tridiagonal");
  if (options.zero_mean) throw std::invalid_argument("tercet::Plan: zero_mean is not for a Tridiagonal");
  return method;
}

/// The ways to solve that a matrix and the options leave open.
struct AllowedMethods {
  AllowedMethods(const TridiagonalDescription& matrix, bool is_shared, const Batch& batch,
                 const Options& options)
      : dominant(general_method(options) != Method::pivoting),
        // The transpose of a dominant matrix need not be dominant.
        pivoted(options.method == Method::pivoting ||
                (options.method == Method::automatic && (!matrix.dominant || matrix.transposed))),
        factored(dominant && is_shared && batch.lines() >= tuning::factored_lines &&
                 batch.rows() <= tuning::factored_rows),
        probed(dominant && pivoted && matrix.may_probe && !matrix.are_sums),
        probed_again(dominant && pivoted && matrix.probes_again && !matrix.are_sums),
        traits{matrix.periodic, pivoted, options.allow_nearly_singular} {}

  bool dominant;
  bool pivoted;
  bool factored;
  bool probed;  ///< Whether a sample of the rows may rule out the dominant way.
  bool probed_again;
  LineTraits traits;
};

}  // namespace tercet::detail
