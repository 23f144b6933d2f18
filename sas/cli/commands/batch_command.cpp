#include <fmt/format.h>

#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/json_input.hpp"
#include "io/json_output.hpp"
#include "io/line_reader.hpp"

namespace clsas {

ExitStatus run(const BatchCommand& command) {
    LineReader input(command.file);
    Session session(command.compute);
    std::size_t cases = 0;
    std::size_t failures = 0;
    while (const auto line = input.next()) {
        if (line->find_first_not_of(" \t\r") == std::string::npos) continue;
        ++cases;
        Request request = parse_request(*line);
        Json reply{{"id", Json::parse(request.id)}};
        try {
            if (!request.error.empty()) {
                throw std::runtime_error(fmt::format("line {}: {}", input.line_number(), request.error));
            }
            auto& [model, parameters, points] = request.what;
            const auto result = session.bind(sas::Model(model), std::move(points))(parameters);
            reply["I"] = result.intensity;
            if (!result.warnings.empty()) reply["warnings"] = result.warnings;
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
