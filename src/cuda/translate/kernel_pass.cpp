#include <algorithm>

#include "core/concat.hpp"
#include "cuda/translate/constant_expression.hpp"
#include "cuda/translate/passes.hpp"
#include "cuda/translate/translate.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

constexpr std::string_view kernel_words = "kernel __kernel";

// "unsigned int" is "uint", as OpenCL reports it.
std::string type_name(const Tokens& words) {
    const auto has = [&](std::string_view word) { return std::find(words.begin(), words.end(), word) != words.end(); };
    const auto is_integer_word = [](const Token& word) {
        return word.is_one_of("signed unsigned char short int long");
    };
    if (!std::ranges::all_of(words, is_integer_word)) return spell(words);
    const std::string sign = has("unsigned") ? "u" : "";
    for (const char* size : {"char", "short", "long"}) {
        if (has(size)) return sign + size;
    }
    return sign + "int";
}

// With a typedef of a whole pointer replaced by what it stands for.
Tokens expand_pointer_typedefs(TokenSpan parameter, const Declarations& declarations) {
    Tokens expanded(parameter.begin(), parameter.end());
    for (std::size_t round = 0; round < declarations.typedefs.size() && !declares_pointer(expanded); ++round) {
        const auto name = expanded.begin() + static_cast<std::ptrdiff_t>(declared_name(expanded));
        const auto alias = std::find_if(expanded.begin(), name,
                                        [&](const Token& token) { return declarations.typedefs.contains(token.text); });
        if (alias == name) break;
        Tokens meaning = declarations.typedefs.at(alias->text);
        meaning[declared_name(meaning)] = *name;
        expanded = std::move(meaning);
    }
    return declares_pointer(expanded) ? expanded : Tokens(parameter.begin(), parameter.end());
}

void check_parameter(const ParameterInfo& info, const Token& name) {
    if (info.is_pointer == (info.address_space == AddressSpace::Private)) {
        fail_at(name, concat("kernel parameter '", info.name,
                             "' must be a value, or a pointer to __global, __constant or __local memory"));
    }
    if (!info.is_pointer &&
        name.with(info.type_name, TokenKind::Identifier).is_one_of("bool size_t ptrdiff_t intptr_t uintptr_t")) {
        fail_at(name, concat("kernel parameter '", info.name, "' cannot be a ", info.type_name));
    }
}

ParameterInfo describe_parameter(TokenSpan parameter) {
    const std::size_t name = declared_name(parameter);
    ParameterInfo info{.name = parameter[name].text, .type_name = {}};
    Tokens type_words;
    for (std::size_t i = 0; i < parameter.size(); ++i) {
        const Token& token = parameter[i];
        if (token == "__attribute__" && peek(parameter, i + 1) == "(") {
            i = closing(parameter, i + 1);
        } else if (token.is_one_of("* [")) {
            if (info.is_pointer) {
                fail_at(token, concat("kernel parameter '", info.name,
                                      "' points to a pointer or an array, which is not supported on CUDA"));
            }
            info.is_pointer = true;
            if (token == "[") i = closing(parameter, i);
        } else if (token.is_one_of(restrict_words)) {
            info.is_restrict = true;
        } else if (info.is_pointer || i == name || !token.is_identifier() || token.is_one_of(private_words)) {
            continue;
        } else if (token.is_one_of(global_words)) {
            info.address_space = AddressSpace::Global;
        } else if (token.is_one_of(local_words)) {
            info.address_space = AddressSpace::Local;
        } else if (token.is_one_of(constant_words)) {
            info.address_space = AddressSpace::Constant;
            info.is_const = true;
        } else if (token == "const") {
            info.is_const = true;
        } else if (token == "volatile") {
            info.is_volatile = true;
        } else {
            type_words.push_back(token.with(token.text, token.kind));
            type_words.back().follows_space = true;
        }
    }
    if (type_words.empty()) fail_at(parameter[name], "a kernel parameter needs a type and a name");
    info.type_name = type_name(type_words);
    info.is_const = info.is_const && info.is_pointer;
    info.is_volatile = info.is_volatile && info.is_pointer;
    info.access = info.is_pointer && !info.is_const ? Access::ReadWrite : Access::Read;
    check_parameter(info, parameter[name]);
    return info;
}

std::array<std::size_t, 3> required_group_size(TokenSpan header) {
    const auto attribute = std::find(header.begin(), header.end(), "reqd_work_group_size");
    if (attribute == header.end()) return {};
    const TokenSpan rest(attribute, header.end());
    const auto operands = peek(rest, 1) == "(" ? split(enclosed(rest, 1), ",") : std::vector<TokenSpan>{};
    std::array<std::size_t, 3> size = {};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto value = operands.size() == 3 ? evaluate_constant(operands[axis]) : std::nullopt;
        if (!value || *value < 1) fail_at(*attribute, "on CUDA, reqd_work_group_size takes three positive literals");
        size[axis] = static_cast<std::size_t>(*value);
    }
    return size;
}

void add_entry_point(Tokens& out, const Token& name, const KernelInfo& kernel,
                     const std::vector<TokenSpan>& parameters) {
    const auto [x, y, z] = kernel.required_work_group_size;
    const std::string bounds = x == 0 ? "" : concat("__launch_bounds__(", x * y * z, ") ");
    out.push_back(name.with(concat("extern \"C\" __global__ void ", bounds, entry_point(kernel.name), "(")));
    std::string arguments;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const std::string argument = concat("clprog_argument_", i);
        if (i > 0) {
            out.push_back(name.with(",", TokenKind::Symbol));
            arguments += ", ";
        }
        if (kernel.parameters[i].address_space == AddressSpace::Local) {
            out.push_back(name.with("::opencl::LocalArgument " + argument));
        } else {
            append(out, parameters[i]);
            out[out.size() - parameters[i].size() + declared_name(parameters[i])].text = argument;
        }
        arguments += argument;
    }
    out.insert(out.end(), {name.with(") {"), name, name.with(concat("(", arguments, "); }"))});
}

// `header` is all that precedes the body.
KernelInfo describe_kernel(TokenSpan header, const Declarations& declarations, Tokens& entry_points) {
    std::size_t open = 0;
    while (open < header.size() && (header[open] != "(" || peek(header, open - 1) == "__attribute__")) {
        open = (header[open] == "(" ? closing(header, open) : open) + 1;
    }
    const Token& name = peek(header, open - 1);
    if (open == header.size() || !name.is_identifier()) fail_at(header[0], "only a function can be a kernel");
    if (const auto before = header.first(open); std::find(before.begin(), before.end(), "void") == before.end()) {
        fail_at(name, concat("kernel '", name.text, "' must return void"));
    }

    auto parameters = split(enclosed(header, open), ",");
    if (parameters.size() == 1 && spell(parameters[0]) == "void") parameters.clear();
    KernelInfo kernel{.name = name.text, .parameters = {}, .required_work_group_size = required_group_size(header)};
    for (const TokenSpan parameter : parameters) {
        if (declared_name(parameter) == parameter.size()) fail_at(name, "a kernel parameter needs a type and a name");
        kernel.parameters.push_back(describe_parameter(expand_pointer_typedefs(parameter, declarations)));
    }
    add_entry_point(entry_points, name, kernel, parameters);
    return kernel;
}

}  // namespace

std::vector<KernelInfo> extract_kernels(Tokens& program, const Declarations& declarations, Tokens& entry_points) {
    std::vector<KernelInfo> kernels;
    std::size_t start = 0;  // of the current top-level declaration
    bool is_kernel = false;
    for (std::size_t i = 0; i < program.size(); ++i) {
        if (program[i].closes()) fail_at(program[i], concat("this '", program[i].text, "' closes nothing"));
        if (program[i].is_one_of(kernel_words)) {
            program[i] = program[i].with("__forceinline__");
            is_kernel = true;
        }
        if (is_kernel && program[i] == "{") {
            kernels.push_back(
                describe_kernel(TokenSpan(program).subspan(start, i - start), declarations, entry_points));
        }
        if (program[i].opens()) i = closing(program, i);
        if (program[i].is_one_of("; }")) {
            start = i + 1;
            is_kernel = false;
        }
    }
    return kernels;
}

}  // namespace clprog::cuda
