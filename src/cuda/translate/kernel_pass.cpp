#include <algorithm>

#include "core/concat.hpp"
#include "cuda/translate/constant_expression.hpp"
#include "cuda/translate/passes.hpp"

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

// The declaration, with a typedef of a pointer type expanded.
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

[[noreturn]] void refuse_double_pointer(const Token& token, const ParameterInfo& info) {
    fail_at(token, concat("kernel parameter '", info.name, "' cannot point to a pointer"));
}

ParameterInfo describe_parameter(TokenSpan parameter) {
    const std::size_t name = declared_name(parameter);
    ParameterInfo info{.name = parameter[name].text, .type_name = {}};
    Tokens type_words;
    std::string extents;  // of the array that it points to
    Access image_access = Access::Read;
    for (std::size_t i = 0; i < parameter.size(); ++i) {
        const Token& token = parameter[i];
        if (token == "__attribute__" && peek(parameter, i + 1) == "(") {
            i = closing(parameter, i + 1);
        } else if (token == "[" && info.is_pointer) {
            if (peek(parameter, i - 1) != ")" && peek(parameter, i - 1) != "]") refuse_double_pointer(token, info);
            const TokenSpan extent = enclosed(parameter, i);
            const auto number = evaluate_constant(extent);
            extents += concat("[", number ? std::to_string(*number) : spell(extent), "]");
            i = closing(parameter, i);
        } else if (token.is_one_of("* [")) {
            if (info.is_pointer) refuse_double_pointer(token, info);
            info.is_pointer = true;
            if (token == "[") i = closing(parameter, i);
        } else if (token.is_one_of("write_only __write_only")) {
            image_access = Access::Write;
        } else if (token.is_one_of("read_write __read_write")) {
            image_access = Access::ReadWrite;
        } else if (token.is_one_of(restrict_words)) {
            info.is_restrict = true;
        } else if (info.is_pointer || i == name || !token.is_identifier() || token.is_one_of(private_words) ||
                   token.is_one_of("read_only __read_only")) {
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
    info.type_name = type_name(type_words) + extents;
    info.is_const = info.is_const && info.is_pointer;
    info.is_volatile = info.is_volatile && info.is_pointer;
    info.access = info.is_pointer && !info.is_const ? Access::ReadWrite : Access::Read;
    check_parameter(info, parameter[name]);
    if (type_words[0].is_one_of(image_words)) {
        info.address_space = AddressSpace::Global;
        info.access = image_access;
    }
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

/// A kernel's definition, taken apart.
struct KernelDefinition {
    const Token& name;
    std::vector<TokenSpan> parameters;
    KernelInfo info;
};

void add_entry_point(Tokens& out, const KernelDefinition& definition, GridOffset offset) {
    const auto& [name, parameters, kernel] = definition;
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
    const bool has_offset = offset == GridOffset::Parameter;
    if (has_offset)
        out.push_back(name.with(concat(parameters.empty() ? "" : ", ", "::opencl::GridOffset clprog_offset")));
    out.insert(out.end(), {name.with(has_offset ? ") { clprog_offset.publish();" : ") {"), name,
                           name.with(concat("(", arguments, "); }"))});
}

KernelDefinition take_apart(TokenSpan declaration, const Declarations& declarations) {
    const std::size_t open = parameter_list(declaration);
    if (open == declaration.size()) fail_at(declaration[0], "only a function can be a kernel");
    const Token& name = declaration[open - 1];
    if (const auto before = declaration.first(open); std::find(before.begin(), before.end(), "void") == before.end()) {
        fail_at(name, concat("kernel '", name.text, "' must return void"));
    }

    auto parameters = split(enclosed(declaration, open), ",");
    if (parameters.size() == 1 && spell(parameters[0]) == "void") parameters.clear();
    const TokenSpan header(declaration.begin(), std::find(declaration.begin(), declaration.end(), "{"));
    KernelInfo kernel{.name = name.text, .parameters = {}, .required_work_group_size = required_group_size(header)};
    for (const TokenSpan parameter : parameters) {
        if (declared_name(parameter) == parameter.size()) fail_at(name, "a kernel parameter needs a type and a name");
        kernel.parameters.push_back(describe_parameter(expand_pointer_typedefs(parameter, declarations)));
    }
    return {name, std::move(parameters), std::move(kernel)};
}

bool is_kernel_word(const Token& token) { return token.is_one_of(kernel_words); }

std::vector<KernelDefinition> kernel_definitions(TokenSpan program, const Declarations& declarations) {
    std::vector<KernelDefinition> found;
    for (const TokenSpan declaration : top_level_declarations(program)) {
        const auto body = std::find(declaration.begin(), declaration.end(), "{");
        if (body != declaration.end() && std::any_of(declaration.begin(), body, is_kernel_word)) {
            found.push_back(take_apart(declaration, declarations));
        }
    }
    return found;
}

}  // namespace

std::vector<KernelInfo> describe_kernels(TokenSpan program, const Declarations& declarations) {
    std::vector<KernelInfo> kernels;
    for (KernelDefinition& definition : kernel_definitions(program, declarations))
        kernels.push_back(std::move(definition.info));
    return kernels;
}

Tokens extract_entry_points(Tokens& program, const Declarations& declarations, GridOffset offset) {
    Tokens entry_points;
    for (const KernelDefinition& definition : kernel_definitions(program, declarations)) {
        add_entry_point(entry_points, definition, offset);
    }
    for (Token& token : program) {
        if (is_kernel_word(token)) token = token.with("__forceinline__");
    }
    return entry_points;
}

}  // namespace clprog::cuda
