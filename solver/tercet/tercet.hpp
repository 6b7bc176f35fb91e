/// \file
/// The whole library.
#pragma once

#include <tercet/apply.hpp>
#include <tercet/axis.hpp>
#include <tercet/condition.hpp>
#include <tercet/dual.hpp>
#include <tercet/evaluate.hpp>
#include <tercet/expression.hpp>
#include <tercet/formula.hpp>
#include <tercet/hybrid.hpp>
#include <tercet/items.hpp>
#include <tercet/matrix.hpp>
#include <tercet/monoid.hpp>
#include <tercet/options.hpp>
#include <tercet/plan.hpp>
#include <tercet/population.hpp>
#include <tercet/quadrature.hpp>
#include <tercet/recurrence.hpp>
#include <tercet/reduce.hpp>
#include <tercet/scan.hpp>
#include <tercet/serial.hpp>
#include <tercet/solve.hpp>
#include <tercet/status.hpp>
#include <tercet/team.hpp>
#include <tercet/top_k.hpp>
#include <tercet/tridiagonal.hpp>
