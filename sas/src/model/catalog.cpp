#include "model/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>

#include "common/encoding.hpp"
#include "common/error.hpp"
#include "common/file.hpp"
#include "common/text.hpp"

namespace clprog::sas {
namespace detail {

std::span<const std::pair<std::string_view, std::string_view>> embedded_files();

namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = 16 << 20;

std::optional<SourceFile> embedded(const std::string& path) {
    for (const auto& [name, text] : embedded_files()) {
        if (name == path) return SourceFile{path, std::string(text)};
    }
    return std::nullopt;
}

SourceFile read_file(const fs::path& path) {
    std::string text;
    try {
        text = common::to_utf8(common::read_file(path, largest_file));
    } catch (const common::BadInput& error) {
        throw ModelError(fmt::format("cannot read '{}': {}", path.string(), error.what()));
    }
    if (text.find('\0') != std::string::npos) throw ModelError(fmt::format("'{}' is not UTF-8 text", path.string()));
    return {path.string(), std::move(text)};
}

// The other shared files are internal, so that they stay free to change.
constexpr std::string_view public_shared_file = "shared/basics.h";

Definition load_text(const ModelText& text) {
    return parse_definition(text.name, text.name, text.table, [&](const std::string& name) {
        if (const auto found = text.sources.find(name); found != text.sources.end())
            return SourceFile{name, found->second};
        if (name == public_shared_file) return shared_file("basics.h");
        throw ModelError(fmt::format("the model {} was given no source named '{}'", text.name, name));
    });
}

Definition load_file(const fs::path& path) {
    return parse_definition(path.stem().string(), path.string(), read_file(path).text, [&](const std::string& name) {
        const fs::path beside = path.parent_path() / name;
        std::error_code ignored;
        if (name == public_shared_file && !fs::exists(beside, ignored)) return shared_file("basics.h");
        return read_file(beside);
    });
}

Definition load_built_in(const std::string& name) {
    const auto table = embedded("models/" + name + ".toml");
    if (!table) throw ModelError(fmt::format("unknown model '{}'{}", name, common::suggestion(name, model_names())));
    return parse_definition(name, table->name, table->text, [](const std::string& source) {
        if (auto file = embedded("models/" + source)) return *std::move(file);
        throw ModelError(fmt::format("the built-in file '{}' is missing", source));
    });
}

}  // namespace

std::shared_ptr<const Definition> load_model(const std::string& name_or_path, std::span<const ModelText> texts) {
    if (const auto text = std::ranges::find(texts, name_or_path, &ModelText::name); text != texts.end()) {
        return std::make_shared<Definition>(load_text(*text));
    }
    if (name_or_path.ends_with(".py") || name_or_path.ends_with(".c")) {
        throw ModelError(fmt::format(
            "'{0}' is a sasmodels file, which needs a table; make one with "
            "`sasmodels_to_toml.py {1}.py`, and give ./{2}.toml as the model",
            name_or_path, fs::path(name_or_path).replace_extension().string(), fs::path(name_or_path).stem().string()));
    }
    if (name_or_path.ends_with(".toml")) return std::make_shared<Definition>(load_file(name_or_path));
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const Definition>> built_in;
    const std::lock_guard lock(mutex);
    if (const auto found = built_in.find(name_or_path); found != built_in.end()) return found->second;
    auto model = std::make_shared<Definition>(load_built_in(name_or_path));
    return built_in[name_or_path] = std::move(model);
}

SourceFile kernel_file(const std::string& name) { return embedded("kernels/" + name).value(); }

SourceFile shared_file(const std::string& name) { return embedded("models/shared/" + name).value(); }

}  // namespace detail

std::vector<std::string> model_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : detail::embedded_files()) {
        if (path.ends_with(".toml")) names.push_back(std::filesystem::path(path).stem().string());
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace clprog::sas
