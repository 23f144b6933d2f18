#include <fmt/format.h>

#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/json_input.hpp"
#include "io/json_output.hpp"
#include "io/line_reader.hpp"
#include "io/values.hpp"

namespace clsas {
namespace {

// Skips blank lines. Returns nothing at the end of the input.
std::optional<BatchLine> next_line(LineReader& input) {
    try {
        while (const auto line = input.next()) {
            if (line->find_first_not_of(" \t\r") == std::string::npos) continue;
            BatchLine request = parse_batch_line(*line);
            if (!request.error.empty()) request.error = fmt::format("line {}: {}", input.line_number(), request.error);
            return request;
        }
    } catch (const LineTooLong& error) {
        return BatchLine{.error = error.what()};
    }
    return std::nullopt;
}

}  // namespace

ExitStatus run(const BatchCommand& command) {
    LineReader input(command.file);
    Session session(command.compute);
    std::size_t cases = 0;
    std::size_t failures = 0;
    while (auto request = next_line(input)) {
        ++cases;
        Json reply{{"id", Json::parse(request->id)}};
        try {
            if (!request->error.empty()) throw std::runtime_error(request->error);
            auto& [expression, parameters, points] = request->evaluation;
            const sas::Model model(expression);
            auto warnings = dropped_messages(sas::unused_values(model, points, parameters));
            const auto result = session.bind(model, std::move(points))(parameters);
            warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
            reply["I"] = result.intensity;
            for (const auto& [name, value] : result.properties) reply[name] = value;
            if (!warnings.empty()) reply["warnings"] = warnings;
        } catch (const std::exception& error) {
            reply["error"] = error.what();
            ++failures;
        }
        print(json_line(reply));
    }
    if (failures > 0) report_error(fmt::format("{} of {} cases failed; their replies say why", failures, cases));
    return failures > 0 ? Failure : Success;
}

}  // namespace clsas
