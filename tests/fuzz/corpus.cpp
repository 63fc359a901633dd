#include "tests/fuzz/corpus.h"

#include <filesystem>
#include <fstream>
#include <set>

namespace hopyard::fuzz {

std::vector<std::string> read_corpus() {
  std::set<std::string> texts;
  for (const auto& entry :
       std::filesystem::directory_iterator(HOPYARD_SOURCE "/tests/query/cases")) {
    std::ifstream cases(entry.path());
    std::string statements;
    for (std::string line; std::getline(cases, line);) {
      if (line == "----") texts.insert(statements);
      if (line.empty()) {
        statements.clear();
      } else if (!line.starts_with('#')) {
        statements += (statements.empty() ? "" : "\n") + line;
      }
    }
  }
  std::ifstream reference(HOPYARD_SOURCE "/docs/query-language.md");
  bool in_example = false;
  for (std::string line; std::getline(reference, line);) {
    if (line.starts_with("```")) {
      in_example = line == "```hopyard";
    } else if (in_example && !line.empty()) {
      texts.insert(line);
    }
  }
  return {texts.begin(), texts.end()};
}

}  // namespace hopyard::fuzz
