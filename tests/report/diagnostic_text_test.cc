#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "core/report/report.h"

namespace shapewright {
namespace {

using testing::HasSubstr;

std::shared_ptr<const Source> SourceOf(std::string text) {
  return std::make_shared<const Source>("net.py", std::move(text));
}

Location At(const std::shared_ptr<const Source>& source, std::string_view text) {
  const auto begin = static_cast<uint32_t>(source->text().find(text));
  return {source, {begin, begin + static_cast<uint32_t>(text.size())}};
}

Diagnostic Mismatch() {
  const auto source = SourceOf(
      "wave = var(shape=(4, 100))\r\n"
      "# Two branches.\r\n"
      "fine = pool(wave, kernel=2)\r\n"
      "other = pool(wave, kernel=3)\r\n"
      "both = add(fine, other)\r\n");
  const uint32_t end = At(source, "kernel=3").span.end;
  return {.code = "dim-mismatch",
          .message = "`both` gets 50 and 49",
          .node = "both",
          .location = At(source, "fine, other"),
          .label = "(4, 50) against (4, 49)",
          .causes = {{"wide", "49 = 97 // 2 + 1", At(source, "kernel=3")},
                     {"fine", "50 = 98 // 2 + 1", At(source, "kernel=2")},
                     {"wave", "both start here", At(source, "100")}},
          .notes = {"sizes round down"},
          .fixes = {{"wide", 0, "pad", "1", "pad `wide` by 1", source, {{{end, end}, ", pad=1"}}},
                    {"wide", 0, "kernel", "2", "", source, {{{end - 1, end}, "2"}}}}};
}

TEST(RenderDiagnostic, ShowsEachCauseAtItsLineAndEachFixApplied) {
  EXPECT_EQ(RenderDiagnostic(Mismatch()), R"(error[dim-mismatch]: `both` gets 50 and 49
 --> net.py:5:12
1 | wave = var(shape=(4, 100))
  |                      --- both start here
...
3 | fine = pool(wave, kernel=2)
  |                   -------- 50 = 98 // 2 + 1
4 | other = pool(wave, kernel=3)
  |                    -------- `wide`: 49 = 97 // 2 + 1
5 | both = add(fine, other)
  |            ^^^^^^^^^^^ (4, 50) against (4, 49)
  = note: sizes round down
help: pad `wide` by 1
4 | other = pool(wave, kernel=3, pad=1)
  |                            +++++++
help: set kernel=2 on `wide`
4 | other = pool(wave, kernel=2)
  |                           ~
)");
}

TEST(RenderDiagnostic, ShowsTheCallsThatLedThereOnceEach) {
  const auto source = SourceOf("def f(n):\n  return f(n - 1) if n else bad\n");
  const Location outermost = {std::make_shared<const Source>("--call", "f(2)"), {0, 4}};
  const Location again = At(source, "f(n - 1)");
  EXPECT_EQ(RenderDiagnostic({.code = "c",
                              .message = "m",
                              .location = At(source, "bad"),
                              .calls = {again, again, outermost}}),
            R"(error[c]: m
 --> net.py:2:29
2 |   return f(n - 1) if n else bad
  |                             ^^^
  |          -------- reached through this call
 --> --call:1:1
1 | f(2)
  | ---- reached through this call
)");
}

TEST(RenderDiagnostic, StacksCausesThatShareASpan) {
  const auto source = SourceOf("x = conv(x,\n  k)\n");
  const Location call = At(source, "conv(x,\n  k)");
  EXPECT_THAT(RenderDiagnostic({.causes = {{"a", "8", call}, {"b", "6", call}}}),
              testing::EndsWith(R"(
1 | x = conv(x,
  |     -------
  |     `a`: 8
  |     `b`: 6
)"));
}

TEST(RenderDiagnostics, ShowsOnceWhatALoopRepeats) {
  std::vector<Diagnostic> errors(3, Mismatch());
  errors[1].node = "second";
  errors[2].fixes[0].edits[0].text = ", pad=2";
  Diagnostic folded = errors[0];
  folded.notes.emplace_back("the same line fails again for `second`");
  EXPECT_EQ(RenderDiagnostics(errors),
            RenderDiagnostic(folded) + "\n" + RenderDiagnostic(errors[2]));
}

TEST(RenderDiagnostic, NamesTheNodesWhereThereIsNoSource) {
  const Diagnostic diagnostic = {.severity = Severity::kWarning,
                                 .code = "odd",
                                 .message = "`sum` is odd",
                                 .node = "sum",
                                 .label = "(7,)",
                                 .causes = {{"pool", "7 = 14 // 2"}},
                                 .fixes = {{"pool", 0, "pad", "(1,)"}}};
  EXPECT_EQ(RenderDiagnostic(diagnostic), R"(warning[odd]: `sum` is odd
  = `pool`: 7 = 14 // 2
  = `sum`: (7,)
help: set pad=(1,) on `pool`
)");
}

TEST(RenderDiagnostic, UnderlinesUnderTabsWideCharactersAndControls) {
  const auto source = SourceOf("\t層 = '\x1B' + bad");
  EXPECT_EQ(RenderDiagnostic({.code = "c", .message = "a\nb", .location = At(source, "bad")}),
            R"(error[c]: a\nb
 --> net.py:1:12
1 |     層 = '\x1b' + bad
  |                   ^^^
)");
}

TEST(RenderDiagnostic, AbridgesASpanOfManyLines) {
  const auto source = SourceOf("\n\n\n\nx = f(a,\n  b,\n  c,\n  d,\n  e,\n  g)\n");
  const Location call = {source, {At(source, "f(").span.begin, At(source, "g)").span.end}};
  EXPECT_EQ(RenderDiagnostic({.code = "c", .message = "m", .location = call, .label = "here"}),
            R"(error[c]: m
  --> net.py:5:5
 5 | x = f(a,
   |     ^^^^
 6 |   b,
   |   ^^
 7 |   c,
   |   ^^
...
10 |   g)
   |   ^^ here
)");
}

TEST(RenderDiagnostic, ShowsOnlyAPartOfAVeryLongLine) {
  const auto source = SourceOf(std::string(5000, 'a') + "BAD" + std::string(5000, 'z'));
  EXPECT_THAT(RenderDiagnostic({.location = At(source, "BAD")}),
              testing::EndsWith("1 | ..." + std::string(60, 'a') + "BAD" + std::string(37, 'z') +
                                "...\n  | " + std::string(63, ' ') + "^^^\n"));
}

TEST(RenderDiagnostic, MarksAnySpanOfAnySource) {
  for (const char* text : {"", "\n", "\xEF\xBB\xBFx\r\n\r\n  é\ry\n", "a\xFF\n \n"}) {
    const auto source = SourceOf(text);
    for (uint32_t end = 0; end <= source->text().size(); ++end) {
      for (uint32_t begin = 0; begin <= end; ++begin) {
        EXPECT_THAT(RenderDiagnostic({.location = {source, {begin, end}}, .label = "here"}),
                    HasSubstr("^ here\n"));
      }
    }
  }
}

TEST(RenderDiagnostic, UsesColourOnlyWhenAsked) {
  EXPECT_THAT(RenderDiagnostic(Mismatch(), Colour::kAnsi),
              testing::StartsWith("\x1B[1;31merror[dim-mismatch]\x1B[0m"));
}

TEST(DiagnosticJson, GivesPlacesCausesAndEdits) {
  const std::string json = DiagnosticJson(Mismatch());
  EXPECT_THAT(json, HasSubstr(R"("location": {"file": "net.py", "line": 5, "column": 12, )"
                              R"("end_line": 5, "end_column": 23, "begin": 115, "end": 126})"));
  EXPECT_THAT(json, HasSubstr(R"({"node": "wave", "message": "both start here", "location": {)"));
  EXPECT_THAT(json, HasSubstr(R"({"node": "wide", "attribute": "pad", "value": "1", )"));
  EXPECT_THAT(json, HasSubstr(R"("begin": 101, "end": 101}, "text": ", pad=1"})"));
  EXPECT_THAT(json, HasSubstr(R"("notes": ["sizes round down"])"));
}

}  // namespace
}  // namespace shapewright
