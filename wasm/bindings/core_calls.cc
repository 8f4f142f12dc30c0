// All that it takes to show the shapes of a script that has no conflict.
#include "core/formats/file_kind.h"
#include "core/formats/json_writer.h"
#include "core/infer/valid_sizes.h"
#include "wasm/bindings/held_model.h"
#include "wasm/bindings/later_parts.h"

namespace shapewright::wasm {

SHAPEWRIGHT_CALL(AskForExtras) { AskForExtras(TakeText()); }

SHAPEWRIGHT_CALL(OpenScript) {
  return OpenWith([](const File& file, const OpenOptions& options) {
    if (KindOf(file.bytes) != FileKind::kScript || options.params) AskForExtras("this file");
    return Model::OpenScript(file, options);
  });
}

SHAPEWRIGHT_CALL(InferPlainly) {
  return ReportWith([](const Model& model, const Built& built) {
    Analysis analysis = model.AnalyzePlainly(built);
    if (!analysis.inference.errors.empty()) AskForExtras("a conflict");
    return analysis;
  });
}

SHAPEWRIGHT_CALL(ValidSizes) {
  const Model& model = TakeModel().model;
  Given given = TakeGiven();
  const std::string name = TakeText();
  const Range range = {TakeInteger(), TakeInteger()};
  const ValidSizes sizes = model.FindValidSizes(std::move(given), name, range, TakeInteger());
  JsonWriter json;
  json.BeginObject().Key("valid").BeginArray();
  for (const int64_t size : sizes.valid) json.Integer(size);
  json.End().Key("below");
  sizes.below ? json.Integer(*sizes.below) : json.Null();
  json.Key("above");
  sizes.above ? json.Integer(*sizes.above) : json.Null();
  Give(json.End().Finish());
  return 0;
}

SHAPEWRIGHT_CALL(Release) {
  delete &TakeHeld();
  return 0;
}

}  // namespace shapewright::wasm
