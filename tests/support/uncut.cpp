/// \file
/// For the test program that cuts no line.
#include "support/driver.hpp"

namespace test {

VenuePointer usual_venue(const Job& /*job*/) { return one_space(); }

}  // namespace test
