#include "column_names.hpp"

#include <algorithm>
#include <string>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

using Columns = std::vector<std::size_t>;

/// A way to name the columns. Each string is a list of keys, each between spaces.
struct Convention {
  std::array<std::string_view, 3> diagonals;
  std::string_view right_side_letters;
  bool needs_order;  ///< Books disagree on which of its letters is which, so the order must bear them out.
};

constexpr std::array<Convention, 3> conventions{{
    {{" lower low sub subdiag subdiagonal lowerdiag lowerdiagonal ",
      " diag diagonal main maindiag maindiagonal ",
      " upper up super sup superdiag superdiagonal supdiag upperdiag upperdiagonal "},
     "bdfr",
     false},
    {{" l dl ld ", " d diag diagonal ", " u du ud "}, "bfr", false},
    {{" a ", " b ", " c "}, "dfr", true},
}};

constexpr std::array<const char*, 3> diagonal_names{"lower", "diag", "upper"};

/// `name` in lower case, without punctuation, the subscript i or a unit in brackets: "Sub-diagonal (W/K)" has
/// the key "subdiagonal".
std::string key_of(std::string_view name) {
  name = trim(name.substr(0, name.find_first_of("([", 1)));
  if (ends_with(name, "_i")) name.remove_suffix(2);
  std::string key;
  for (const char c : name) {
    if (is_letter(c) || is_digit(c)) key += to_lower(c);
    if (static_cast<unsigned char>(c) > '~') key += c;
  }
  return key;
}

bool is_listed(const std::string& key, std::string_view list) {
  return list.find(' ' + key + ' ') != std::string_view::npos;
}

bool is_index(const std::string& key) {
  return key.empty() || is_listed(key, " i j k n no nr id idx index row node unnamed0 ");
}

bool is_right_side(const std::string& key) {
  return starts_with(key, "rhs") || starts_with(key, "rightside") || starts_with(key, "righthandside");
}

/// Whether `key` is one of `letters`, perhaps with a number after it.
bool is_numbered_letter(const std::string& key, std::string_view letters) {
  return !key.empty() && contains(letters, key.front()) && std::all_of(key.begin() + 1, key.end(), is_digit);
}

class Matcher {
 public:
  explicit Matcher(const Outline& outline) : outline_(outline), keys_(outline.names.size()) {
    std::transform(outline.names.begin(), outline.names.end(), keys_.begin(), key_of);
  }

  SystemColumns system(bool has_right_sides, Notes& notes) const {
    const Convention& convention = *std::max_element(
        conventions.begin(), conventions.end(),
        [&](const Convention& a, const Convention& b) { return diagonals_found(a) < diagonals_found(b); });
    SystemColumns columns;
    for (std::size_t k = 0; k < 3; ++k) columns.diagonals.at(k) = find_diagonal(convention, k);
    columns.right_sides = find(is_right_side);
    if (!has_right_sides && !columns.right_sides.empty())
      fail(columns.right_sides.front(), "this file holds right sides of its own; leave out the other file");
    if (has_right_sides && columns.right_sides.empty())
      columns.right_sides = right_sides_by_letter(convention, columns);

    Columns taken(columns.diagonals.begin(), columns.diagonals.end());
    taken.insert(taken.end(), columns.right_sides.begin(), columns.right_sides.end());
    if (convention.needs_order && !std::is_sorted(taken.begin(), taken.end())) {
      fail(taken.front(),
           "a, b and c are ambiguous unless they stand in this order before the right sides; name the "
           "columns lower, diag, upper and rhs");
    }
    note_left_out(taken, notes);
    return columns;
  }

  Columns right_sides(Notes& notes) const {
    if (diagonals_found(conventions.front()) == 3) {
      fail(find_diagonal(conventions.front(), 0),
           "this file holds a matrix of its own; leave out --toeplitz");
    }
    Columns taken = find(is_right_side);
    if (taken.empty()) {
      taken = find([](const std::string& key) { return !is_index(key); });
      if (taken.empty()) fail(0, "found only an index; name the right sides rhs, rhs2 and so on");
      notes.push_back(located(outline_.file, place_of(taken.front()),
                              "taking this line as a header, and as right sides " + list(taken)));
    }
    note_left_out(taken, notes);
    return taken;
  }

 private:
  [[nodiscard]] Place place_of(std::size_t column) const { return {outline_.line, column + 1}; }

  [[noreturn]] void fail(std::size_t column, const std::string& message) const {
    throw BadInput(outline_.file, place_of(column), message);
  }

  template <class Predicate>
  [[nodiscard]] Columns find(Predicate matches) const {
    Columns columns;
    for (std::size_t column = 0; column < keys_.size(); ++column) {
      if (matches(keys_[column])) columns.push_back(column);
    }
    return columns;
  }

  [[nodiscard]] Columns find_listed(std::string_view keys) const {
    return find([&](const std::string& key) { return is_listed(key, keys); });
  }

  [[nodiscard]] std::ptrdiff_t diagonals_found(const Convention& convention) const {
    return std::count_if(convention.diagonals.begin(), convention.diagonals.end(),
                         [&](std::string_view keys) { return !find_listed(keys).empty(); });
  }

  [[nodiscard]] std::size_t find_diagonal(const Convention& convention, std::size_t k) const {
    const Columns found = find_listed(convention.diagonals.at(k));
    if (found.size() > 1) fail(found[1], list({found[0], found[1]}) + " name the same diagonal");
    if (!found.empty()) return found.front();
    const auto unknown =
        std::find_if(outline_.names.begin(), outline_.names.end(),
                     [](const std::string& name) { return !is_known_name(name) && !is_index(key_of(name)); });
    fail(unknown == outline_.names.end() ? 0 : static_cast<std::size_t>(unknown - outline_.names.begin()),
         std::string("no column is named ") + diagonal_names.at(k) +
             "; name them lower, diag, upper and rhs, give --storage dense for a whole matrix or, if this "
             "line is a title, start it with #");
  }

  /// A letter means a right side only if all the columns that are left share it.
  [[nodiscard]] Columns right_sides_by_letter(const Convention& convention,
                                              const SystemColumns& columns) const {
    Columns left = find([](const std::string& key) { return !is_index(key); });
    for (const std::size_t diagonal : columns.diagonals)
      left.erase(std::find(left.begin(), left.end(), diagonal));
    if (left.empty())
      fail(keys_.size(), "no column is named rhs; add one, or give a file of right sides after this one");
    for (const std::size_t column : left) {
      const std::string& key = keys_[column];
      if (is_numbered_letter(key, convention.right_side_letters) && key[0] == keys_[left[0]][0]) continue;
      fail(column,
           "cannot tell whether " + list({column}) + " is a right side; name those rhs, rhs2 and so on");
    }
    return left;
  }

  void note_left_out(Columns taken, Notes& notes) const {
    std::sort(taken.begin(), taken.end());
    Columns left_out;
    for (std::size_t column = 0; column < keys_.size(); ++column) {
      if (!std::binary_search(taken.begin(), taken.end(), column)) left_out.push_back(column);
    }
    if (left_out.empty()) return;
    notes.push_back(located(outline_.file, place_of(left_out.front()),
                            "leaving out " + list(left_out) + "; the name of a right side starts with rhs"));
  }

  /// The first few names of `columns`, for a message.
  [[nodiscard]] std::string list(const Columns& columns) const {
    std::vector<std::string> names;
    for (const std::size_t column : columns) {
      const std::string& name = outline_.names[column];
      names.push_back(name.empty() ? "a column with no name" : quote(name));
    }
    return list_of(names);
  }

  const Outline& outline_;
  std::vector<std::string> keys_;
};

}  // namespace

bool is_known_name(std::string_view name) {
  const std::string key = key_of(name);
  return is_right_side(key) || std::any_of(conventions.begin(), conventions.end(), [&](const Convention& c) {
           return is_numbered_letter(key, c.right_side_letters) ||
                  std::any_of(c.diagonals.begin(), c.diagonals.end(),
                              [&](auto keys) { return is_listed(key, keys); });
         });
}

bool is_name_beside_right_sides(std::string_view name) {
  const std::string key = key_of(name);
  return is_known_name(name) || key == "x" || (!key.empty() && is_index(key));
}

SystemColumns match_system(const Outline& outline, bool has_right_sides, Notes& notes) {
  return Matcher(outline).system(has_right_sides, notes);
}

std::vector<std::size_t> match_right_sides(const Outline& outline, Notes& notes) {
  return Matcher(outline).right_sides(notes);
}

}  // namespace cli
