// Dijkstra's shunting yard: operands go straight to the tree, and an operator waits until one follows that
// binds more loosely. So nothing recurses.
#include <tercet/detail/formula/syntax.hpp>
#include <tercet/detail/formula/tokens.hpp>

#include <utility>
#include <vector>

namespace tercet::detail::formula {
namespace {

/// An operator whose last operand is being read, or what only a certain symbol ends: a bracket, the
/// arguments of a function, or the part between ? and :.
struct Pending {
  Token token;
  Binding binding = Binding::bracket;
  Operation operation = Operation::number;  ///< Left so for a plain bracket.
  int commas_left = 0;

  [[nodiscard]] bool is_call() const { return token.kind == Token::Kind::name; }

  [[nodiscard]] std::string_view awaited() const {
    if (token.text == "?") return ":";
    return commas_left > 0 ? "," : ")";
  }

  /// Why that symbol is awaited.
  [[nodiscard]] std::string purpose() const {
    if (!is_call()) return " for the " + quoted(token.text) + " at column " + std::to_string(token.column);
    const int count = operand_count(operation);
    return " (" + std::string(token.text) + " takes " + std::to_string(count) +
           (count == 1 ? " argument)" : " arguments)");
  }
};

std::string function_names() {
  std::string names;
  for (const Spelling& function : functions)
    names += (names.empty() ? "" : ", ") + std::string(function.text);
  return names;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), token_(token_at(text, 0)) {}

  Nodes run() && {
    for (;;) {
      while (take_prefix()) {
      }
      take_leaf();
      while (token_.text == ")") close_bracket();
      if (token_.kind == Token::Kind::end) break;
      take_infix();
    }
    finish_tighter_than(Binding::bracket);
    if (!pending_.empty()) refuse_after_operand();
    return std::move(nodes_);
  }

 private:
  [[nodiscard]] Token next() const { return token_at(text_, token_.column - 1 + token_.text.size()); }
  void advance() { token_ = next(); }

  [[noreturn]] void refuse(const std::string& expected) const {
    throw FormulaError(token_.column, expected, token_.description());
  }

  [[noreturn]] void refuse_after_operand() {
    const Node& last = nodes_.back();
    if (token_.kind == Token::Kind::name || token_.kind == Token::Kind::number || token_.text == "(") {
      const bool is_function = look_up(functions, &Spelling::text, std::string_view(last.name)) != nullptr;
      refuse(is_function ? "\"(\" after " + last.name : "an operator, such as * to multiply");
    }
    if (token_.text == "=") refuse("an operator, such as == to compare");
    finish_tighter_than(Binding::bracket);
    if (pending_.empty()) refuse("an operator or the end");
    refuse("an operator or " + quoted(pending_.back().awaited()) + pending_.back().purpose());
  }

  void emit(Node node) {
    // A negative number stays one node, so that no tree grows by being printed and parsed.
    if (node.operation == Operation::negate && nodes_.back().operation == Operation::number) {
      nodes_.back().number = -nodes_.back().number;
      return;
    }
    require_size(nodes_.size() + 1, node.column);
    nodes_.push_back(std::move(node));
  }

  void finish_one() {
    const Pending& last = pending_.back();
    if (last.operation != Operation::number) emit({last.operation, last.token.column, 0, {}});
    pending_.pop_back();
  }

  void finish_tighter_than(Binding binding) {
    while (!pending_.empty() && pending_.back().binding > binding) finish_one();
  }

  /// The innermost bracket, which must be waiting for this token.
  Pending& expect_awaited() {
    finish_tighter_than(Binding::bracket);
    if (pending_.empty() || pending_.back().awaited() != token_.text) refuse_after_operand();
    return pending_.back();
  }

  void open_bracket(const Pending& bracket) {
    if (++nesting_ > Expression::max_nesting) {
      throw FormulaError(token_.column,
                         "at most " + std::to_string(Expression::max_nesting) + " nested brackets", "more");
    }
    pending_.push_back(bracket);
  }

  void close_bracket() {
    expect_awaited();
    finish_one();
    --nesting_;
    advance();
  }

  /// Takes a sign, an opening bracket or the start of a call, if that is next.
  bool take_prefix() {
    if (token_.text == "-") {
      pending_.push_back({token_, Binding::sign, Operation::negate});
    } else if (token_.text == "(") {
      open_bracket({token_});
    } else if (token_.kind == Token::Kind::name && next().text == "(") {
      const Spelling* function = look_up(functions, &Spelling::text, token_.text);
      if (function == nullptr) refuse("a function before \"(\" (" + function_names() + ")");
      open_bracket({token_, Binding::bracket, function->operation, operand_count(function->operation) - 1});
      advance();
    } else if (token_.text != "+") {
      return false;
    }
    advance();
    return true;
  }

  void take_leaf() {
    if (token_.kind == Token::Kind::number) {
      emit({Operation::number, token_.column, token_.number, {}});
    } else if (token_.kind == Token::Kind::name) {
      emit({Operation::name, token_.column, 0, std::string(token_.text)});
    } else {
      refuse("a number, a name or \"(\"");
    }
    advance();
  }

  /// Takes what stands between two operands.
  void take_infix() {
    if (const Spelling* infix = look_up(infix_operators, &Spelling::text, token_.text)) {
      finish_tighter_than(infix->binding);
      if (!pending_.empty() && pending_.back().binding == infix->binding) {
        // 0 < x < 1 means one thing in C and another in mathematics.
        if (infix->binding == Binding::comparison) refuse("&& or || between two comparisons");
        if (infix->binding != Binding::power) finish_one();
      }
      pending_.push_back({token_, infix->binding, infix->operation});
    } else if (token_.text == "?") {
      finish_tighter_than(Binding::conditional);
      pending_.push_back({token_, Binding::bracket, Operation::conditional});
    } else if (token_.text == ":") {
      expect_awaited().binding = Binding::conditional;
    } else if (token_.text == ",") {
      --expect_awaited().commas_left;
    } else {
      refuse_after_operand();
    }
    advance();
  }

  std::string_view text_;
  Token token_;
  Nodes nodes_;
  std::vector<Pending> pending_;
  int nesting_ = 0;
};

}  // namespace

Nodes parse(std::string_view text) {
  if (text.size() > Expression::max_length) {
    throw FormulaError(Expression::max_length + 1,
                       "at most " + std::to_string(Expression::max_length) + " characters",
                       std::to_string(text.size()));
  }
  return Parser(text).run();
}

}  // namespace tercet::detail::formula
