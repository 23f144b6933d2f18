#include "common/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include "common/error.hpp"
#include "common/text.hpp"

namespace clprog::common {

using Numbers = const std::array<double, 3>&;
using Ranges = const std::array<Interval, 3>&;

struct Formula::Operation {
    std::string_view name;
    std::size_t arity;
    int precedence;  // of an infix operator; otherwise 0
    std::string_view code;
    double (*value)(Numbers);
    Interval (*bound)(Ranges);
};

namespace {

using Node = Formula::Node;
using Operation = Formula::Operation;

constexpr std::size_t longest_formula = 2000;
constexpr double infinity = std::numeric_limits<double>::infinity();

template <class Function>
Interval over_corners(Interval a, Interval b, Function function) {
    if (a.low == a.high && b.low == b.high) {
        const double value = function(a.low, b.low);
        return {value, value};
    }
    const auto [low, high] = std::minmax(
        {function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)});
    return {low, high};
}

Interval negated(Interval a) { return {-a.high, -a.low}; }

Interval magnitude(Interval a) { return {std::max({a.low, -a.high, 0.0}), std::max(a.high, -a.low)}; }

Interval product(Interval a, Interval b) {
    return over_corners(a, b, [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; });
}

Interval reciprocal(Interval a) {
    if (a.low < 0 && a.high >= 0) return {-infinity, infinity};
    return {a.high == 0 ? infinity : 1 / a.high, a.low == 0 ? infinity : 1 / a.low};
}

Interval power(Interval base, Interval exponent) {
    const bool even = exponent.low == exponent.high && std::fmod(exponent.low, 2) == 0;
    return over_corners(even ? magnitude(base) : base, exponent, [](double x, double y) { return std::pow(x, y); });
}

Interval hypotenuse(Interval a, Interval b) {
    return {std::sqrt(a.low * a.low + b.low * b.low), std::sqrt(a.high * a.high + b.high * b.high)};
}

Interval truth(bool always, bool ever) { return {always ? 1.0 : 0.0, ever ? 1.0 : 0.0}; }
Interval opposite(Interval a) { return truth(a.high == 0, a.low == 0); }
Interval less(Interval a, Interval b) { return truth(a.high < b.low, a.low < b.high); }
Interval equal(Interval a, Interval b) {
    return truth(a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high);
}
Interval least(Interval a, Interval b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
Interval greatest(Interval a, Interval b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }

// As in C, any number but 0 is true.
Interval nonzero(Interval a) { return opposite(equal(a, {})); }

Interval choice(Ranges x) {
    const Interval condition = nonzero(x[0]);
    if (condition.low == condition.high) return condition.low != 0 ? x[1] : x[2];
    return {std::min(x[1].low, x[2].low), std::max(x[1].high, x[2].high)};
}

template <class Function>
Interval rising(Interval a, Function function) {
    return {function(a.low), function(a.high)};
}

double flag(bool holds) { return holds ? 1 : 0; }

// clang-format off
// Longer symbols come before their prefixes.
constexpr std::array<Operation, 24> operations{{
    {"||", 2, 1, "({} || {})", [](Numbers x) { return flag(x[0] != 0 || x[1] != 0); },
        [](Ranges x) { return greatest(nonzero(x[0]), nonzero(x[1])); }},
    {"&&", 2, 2, "({} && {})", [](Numbers x) { return flag(x[0] != 0 && x[1] != 0); },
        [](Ranges x) { return least(nonzero(x[0]), nonzero(x[1])); }},
    {"==", 2, 3, "({} == {})", [](Numbers x) { return flag(x[0] == x[1]); },
        [](Ranges x) { return equal(x[0], x[1]); }},
    {"!=", 2, 3, "({} != {})", [](Numbers x) { return flag(x[0] != x[1]); },
        [](Ranges x) { return opposite(equal(x[0], x[1])); }},
    {"<=", 2, 4, "({} <= {})", [](Numbers x) { return flag(x[0] <= x[1]); },
        [](Ranges x) { return opposite(less(x[1], x[0])); }},
    {">=", 2, 4, "({} >= {})", [](Numbers x) { return flag(x[0] >= x[1]); },
        [](Ranges x) { return opposite(less(x[0], x[1])); }},
    {"<", 2, 4, "({} < {})", [](Numbers x) { return flag(x[0] < x[1]); },
        [](Ranges x) { return less(x[0], x[1]); }},
    {">", 2, 4, "({} > {})", [](Numbers x) { return flag(x[0] > x[1]); },
        [](Ranges x) { return less(x[1], x[0]); }},
    {"+", 2, 5, "({} + {})", [](Numbers x) { return x[0] + x[1]; },
        [](Ranges x) { return Interval{x[0].low + x[1].low, x[0].high + x[1].high}; }},
    {"-", 2, 5, "({} - {})", [](Numbers x) { return x[0] - x[1]; },
        [](Ranges x) { return Interval{x[0].low - x[1].high, x[0].high - x[1].low}; }},
    {"*", 2, 6, "({} * {})", [](Numbers x) { return x[0] * x[1]; },
        [](Ranges x) { return product(x[0], x[1]); }},
    {"/", 2, 6, "({} / {})", [](Numbers x) { return x[0] / x[1]; },
        [](Ranges x) { return product(x[0], reciprocal(x[1])); }},
    {"-", 1, 0, "(-{})", [](Numbers x) { return -x[0]; },
        [](Ranges x) { return negated(x[0]); }},
    {"!", 1, 0, "(!{})", [](Numbers x) { return flag(x[0] == 0); },
        [](Ranges x) { return opposite(nonzero(x[0])); }},
    {"?", 3, 0, "({} ? {} : {})", [](Numbers x) { return x[0] != 0 ? x[1] : x[2]; },
        choice},
    {"abs", 1, 0, "fabs({})", [](Numbers x) { return std::abs(x[0]); },
        [](Ranges x) { return magnitude(x[0]); }},
    {"sqrt", 1, 0, "sqrt({})", [](Numbers x) { return std::sqrt(x[0]); },
        [](Ranges x) { return rising(greatest(x[0], {}), [](double v) { return std::sqrt(v); }); }},
    {"log", 1, 0, "log({})", [](Numbers x) { return std::log(x[0]); },
        [](Ranges x) { return rising(greatest(x[0], {}), [](double v) { return std::log(v); }); }},
    {"exp", 1, 0, "exp({})", [](Numbers x) { return std::exp(x[0]); },
        [](Ranges x) { return rising(x[0], [](double v) { return std::exp(v); }); }},
    {"floor", 1, 0, "floor({})", [](Numbers x) { return std::floor(x[0]); },
        [](Ranges x) { return rising(x[0], [](double v) { return std::floor(v); }); }},
    {"pow", 2, 0, "pow({}, {})", [](Numbers x) { return std::pow(x[0], x[1]); },
        [](Ranges x) { return power(x[0], x[1]); }},
    {"hypot", 2, 0, "hypot({}, {})", [](Numbers x) { return std::hypot(x[0], x[1]); },
        [](Ranges x) { return hypotenuse(magnitude(x[0]), magnitude(x[1])); }},
    {"min", 2, 0, "fmin({}, {})", [](Numbers x) { return std::fmin(x[0], x[1]); },
        [](Ranges x) { return least(x[0], x[1]); }},
    {"max", 2, 0, "fmax({}, {})", [](Numbers x) { return std::fmax(x[0], x[1]); },
        [](Ranges x) { return greatest(x[0], x[1]); }},
}};
// clang-format on

std::size_t identifier_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && is_identifier(text.substr(0, length + 1))) ++length;
    return length;
}

class Parser {
public:
    Parser(std::string_view text, std::span<const std::string> variables)
        : rest_(text), variables_(variables.begin(), variables.end()) {}

    /// Takes every name for a variable.
    explicit Parser(std::string_view text) : rest_(text), takes_any_name_(true) {}

    [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }

    Node whole() {
        if (rest_.size() > longest_formula) throw BadInput(fmt::format("longer than {} characters", longest_formula));
        Node root = conditional();
        if (!peek().empty()) fail("expected an operator");
        return root;
    }

private:
    [[noreturn]] void fail(const std::string& what) const {
        throw BadInput(rest_.empty() ? what + " at the end" : fmt::format("{} at '{}'", what, rest_.substr(0, 20)));
    }

    std::string_view peek() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_;
    }

    bool take(std::string_view symbol) {
        if (!peek().starts_with(symbol)) return false;
        rest_.remove_prefix(symbol.size());
        return true;
    }

    void expect(std::string_view symbol) {
        if (!take(symbol)) fail(fmt::format("expected '{}'", symbol));
    }

    [[nodiscard]] Node apply(std::string_view name, std::vector<Node> operands) const {
        for (const auto& operation : operations) {
            if (operation.name == name && operation.arity == operands.size()) return {&operation, std::move(operands)};
        }
        fail(fmt::format("there is no function '{}' of {} arguments", name, operands.size()));
    }

    Node conditional() {
        Node condition = infix(1);
        if (!take("?")) return condition;
        Node chosen = conditional();
        expect(":");
        return apply("?", {std::move(condition), std::move(chosen), conditional()});
    }

    Node infix(int weakest) {
        Node left = operand();
        while (true) {
            const auto next = std::ranges::find_if(
                operations, [&](const Operation& o) { return o.precedence > 0 && peek().starts_with(o.name); });
            if (next == operations.end() || next->precedence < weakest) return left;
            take(next->name);
            Node combined{next};
            combined.operands.push_back(std::move(left));
            combined.operands.push_back(infix(next->precedence + 1));
            left = std::move(combined);
        }
    }

    Node operand() {
        for (const std::string_view prefix : {"-", "!"}) {
            if (take(prefix)) return apply(prefix, {operand()});
        }
        if (take("(")) {
            Node inner = conditional();
            expect(")");
            return inner;
        }
        std::size_t length = identifier_length(rest_);
        if (length > 0 && rest_.substr(length).starts_with('.'))
            length += 1 + identifier_length(rest_.substr(length + 1));
        if (length == 0) return number();
        const std::string_view name = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return take("(") ? call(name) : variable(name);
    }

    Node number() {
        Node node;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), node.number);
        if (error != std::errc{}) fail("expected a number or a name");
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        return node;
    }

    Node call(std::string_view name) {
        const bool folds = name == "min" || name == "max" || name == "hypot";
        std::vector<Node> arguments{conditional()};
        while (take(",")) {
            if (folds && arguments.size() == 2) arguments = {apply(name, arguments)};
            arguments.push_back(conditional());
        }
        expect(")");
        return apply(name, std::move(arguments));
    }

    [[nodiscard]] Node variable(std::string_view name) {
        const auto found = std::ranges::find(variables_, name);
        if (found != variables_.end()) return {.variable = static_cast<int>(found - variables_.begin())};
        if (name == "pi") return {.number = std::numbers::pi};
        if (!takes_any_name_) throw BadInput(fmt::format("unknown name '{}'{}", name, suggestion(name, variables_)));
        variables_.emplace_back(name);
        return variable(name);
    }

    std::string_view rest_;
    std::vector<std::string> variables_;
    bool takes_any_name_ = false;
};

double value_of(const Node& node, std::span<const double> variables) {
    if (node.variable >= 0) return variables[static_cast<std::size_t>(node.variable)];
    if (node.operation == nullptr) return node.number;
    std::array<double, 3> operands{};
    for (std::size_t i = 0; i < node.operands.size(); ++i) operands[i] = value_of(node.operands[i], variables);
    return node.operation->value(operands);
}

Interval bound_of(const Node& node, std::span<const Interval> variables) {
    if (node.variable >= 0) return variables[static_cast<std::size_t>(node.variable)];
    if (node.operation == nullptr) return {node.number, node.number};
    std::array<Interval, 3> operands;
    for (std::size_t i = 0; i < node.operands.size(); ++i) operands[i] = bound_of(node.operands[i], variables);
    return node.operation->bound(operands);
}

std::string code_of(const Node& node, std::span<const std::string> spellings) {
    if (node.variable >= 0) return spellings[static_cast<std::size_t>(node.variable)];
    if (node.operation == nullptr) return fmt::format("{:.17e}", node.number);
    std::array<std::string, 3> operands;
    for (std::size_t i = 0; i < node.operands.size(); ++i) operands[i] = code_of(node.operands[i], spellings);
    return fmt::format(fmt::runtime(node.operation->code), operands[0], operands[1], operands[2]);
}

bool node_reads(const Node& node, int variable) {
    return node.variable == variable ||
           std::ranges::any_of(node.operands, [&](const Node& operand) { return node_reads(operand, variable); });
}

}  // namespace

Formula::Formula(std::string_view text, std::span<const std::string> variables)
    : text_(text), root_(Parser(text, variables).whole()) {}

std::vector<std::string> Formula::names(std::string_view text) {
    Parser parser(text);
    parser.whole();
    return parser.variables();
}

Formula Formula::as_condition() const {
    const Operation* negation = std::ranges::find(operations, "!", &Operation::name);
    Formula condition = *this;
    condition.root_ = {negation, {Node{negation, {root_}}}};
    return condition;
}

double Formula::value(std::span<const double> variables) const { return value_of(root_, variables); }

Interval Formula::bound(std::span<const Interval> variables) const { return bound_of(root_, variables); }

std::string Formula::code(std::span<const std::string> spellings) const { return code_of(root_, spellings); }

bool Formula::reads(std::size_t variable) const { return node_reads(root_, static_cast<int>(variable)); }

}  // namespace clprog::common
