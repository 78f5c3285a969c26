#include "io/cassandra_syntax.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <fmt/format.h>
#include <tao/pegtl.hpp>

#include "files/place.hpp"
#include "files/text.hpp"

namespace rollcast::io {
namespace {

namespace peg = tao::pegtl;

struct Comment : peg::seq<peg::one<'#'>, peg::star<peg::not_one<'\r', '\n'>>> {};
struct Gap : peg::star<peg::sor<peg::space, Comment>> {};
struct Colon : peg::seq<Gap, peg::one<':'>, Gap> {};
struct Letter
    : peg::seq<peg::not_at<peg::sor<peg::space, peg::one<':', '#', '*', '\0'>>>, peg::utf8::any> {};
struct Word : peg::sor<peg::one<'*'>, peg::plus<Letter>> {};

struct TableName : peg::one<'T', 'O', 'R', 't', 'o', 'r'> {};
struct StartForm : peg::sor<TAO_PEGTL_ISTRING("include"), TAO_PEGTL_ISTRING("exclude")> {};
struct Start : TAO_PEGTL_ISTRING("start") {};
/// Any word before a colon begins a statement, so that a misspelt one is reported as that.
struct Head : peg::seq<peg::sor<peg::seq<Start, Gap, StartForm>, Word>, Colon> {};

struct Keyword : Word {};
struct StartKeyword : peg::seq<Start, Gap, StartForm> {};
struct Index : Word {};
struct Value : Word {};
struct Values : peg::star<Gap, peg::not_at<Head>, Value> {};
struct Table
    : peg::seq<peg::at<TableName, Colon>, Keyword, Colon, Index, peg::star<Colon, Index>, Values> {
};
struct Setting : peg::seq<peg::at<Head>, peg::sor<StartKeyword, Keyword>, Colon, Values> {};
struct Whole : peg::sor<Table, Setting> {};
struct File : peg::seq<peg::opt<peg::utf8::bom>, Gap, peg::star<Whole, Gap>> {};

using Visit = std::function<void(const Statement&)>;

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <>
struct Action<Keyword> {
  static void apply(const auto& in, Statement& statement, const Visit& /*visit*/) {
    statement.keyword = lower_case(in.string_view());
    statement.line = in.iterator().line;
    statement.indices.clear();
    statement.values.clear();
  }
};

template <>
struct Action<StartKeyword> {
  static void apply(const auto& in, Statement& statement, const Visit& visit) {
    Action<Keyword>::apply(in, statement, visit);
    statement.keyword = statement.keyword.ends_with("include") ? "start include" : "start exclude";
  }
};

template <>
struct Action<Index> {
  static void apply(const auto& in, Statement& statement, const Visit& /*visit*/) {
    statement.indices.push_back({in.string_view(), in.iterator().line});
  }
};

template <>
struct Action<Value> {
  static void apply(const auto& in, Statement& statement, const Visit& /*visit*/) {
    statement.values.push_back({in.string_view(), in.iterator().line});
  }
};

template <>
struct Action<Whole> {
  static void apply0(Statement& statement, const Visit& visit) { visit(statement); }
};

}  // namespace

void parse_statements(const std::filesystem::path& path, const Visit& visit) {
  // A long matrix is held as a token for each number.
  constexpr double kBytesPerByte = 4;
  Place{&path}.require_memory(kBytesPerByte * static_cast<double>(Place{&path}.file_size()),
                              "the file");
  std::unique_ptr<peg::read_input<>> input;
  try {
    input = std::make_unique<peg::read_input<>>(path);
  } catch (const std::system_error& error) {
    Place{&path}.refuse("cannot be read: " + error.code().message());
  }
  Statement statement;
  peg::parse<File, Action>(*input, statement, visit);
  if (input->empty()) return;
  const std::string_view rest(input->current(), input->size());
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  Place{&path, input->line()}.refuse(
      is_utf8(line) && !line.contains('\0')
          ? fmt::format(
                R"({} is out of place; expected a keyword and a colon, such as "states:" or "T:")",
                quote(line))
          : "this is not text in UTF-8");
}

bool is_cassandra_name(std::string_view name) {
  constexpr std::array kReserved{
      "discount", "values",   "states", "actions", "observations", "T",       "O",       "R",
      "uniform",  "identity", "reward", "cost",    "start",        "include", "exclude", "reset"};
  struct Name
      : peg::seq<peg::alpha, peg::star<peg::sor<peg::alnum, peg::one<'_', '-'>>>, peg::eof> {};
  return peg::parse<Name>(peg::memory_input(name, "")) && !std::ranges::contains(kReserved, name);
}

}  // namespace rollcast::io
