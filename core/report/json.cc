#include <string>
#include <vector>

#include "core/dims/pool.h"
#include "core/formats/json_writer.h"
#include "core/report/report.h"
#include "core/report/story.h"
#include "core/report/summary.h"
#include "core/report/told_sizes.h"

namespace shapewright {
namespace {

constexpr JsonWriter::Layout kLines = JsonWriter::Layout::kLinePerItem;

void WriteStrings(JsonWriter& json, std::string_view key, const std::vector<std::string>& strings) {
  json.Key(key).BeginArray();
  for (const std::string& text : strings) json.String(text);
  json.End();
}

void WriteDim(JsonWriter& json, Dim dim) {
  if (dim.is_constant()) {
    json.Integer(dim.value());
  } else {
    json.String(ToString(dim));
  }
}

void WriteTally(JsonWriter& json, std::string_view key, const Tally& tally) {
  json.Key(key);
  if (tally.unknown_terms > 0) {
    json.Null();
  } else if (tally.known.is_constant()) {
    json.Integer(tally.known.value());
  } else {
    json.String(tally.Formula());
  }
}

void WriteLocation(JsonWriter& json, const Location& location) {
  if (!location.source) {
    json.Null();
    return;
  }
  const Position first = location.source->PositionOf(location.span.begin);
  const Position last = location.source->PositionOf(location.span.end);
  json.BeginObject().Key("file").String(location.source->name());
  json.Key("line").Integer(first.line).Key("column").Integer(first.column);
  json.Key("end_line").Integer(last.line).Key("end_column").Integer(last.column);
  json.Key("begin").Integer(location.span.begin).Key("end").Integer(location.span.end).End();
}

void WriteFix(JsonWriter& json, const Fix& fix) {
  json.BeginObject().Key("node").String(fix.node).Key("attribute").String(fix.attribute);
  json.Key("value").String(fix.value).Key("message").String(fix.message).Key("edits").BeginArray();
  for (const TextEdit& edit : fix.edits) {
    WriteLocation(json.BeginObject().Key("location"), {fix.source, edit.span});
    json.Key("text").String(edit.text).End();
  }
  json.End().End();
}

void WriteCauses(JsonWriter& json, std::string_view key, const std::vector<Cause>& causes) {
  json.Key(key).BeginArray(kLines);
  for (const Cause& cause : causes) {
    json.BeginObject().Key("node").String(cause.node).Key("message").String(cause.message);
    WriteLocation(json.Key("location"), cause.location);
    json.End();
  }
  json.End();
}

void WriteDiagnostic(JsonWriter& json, const Diagnostic& diagnostic) {
  json.BeginObject(kLines);
  json.Key("severity").String(diagnostic.severity == Severity::kError ? "error" : "warning");
  json.Key("code").String(diagnostic.code).Key("node").String(diagnostic.node);
  json.Key("message").String(diagnostic.message);
  WriteLocation(json.Key("location"), diagnostic.location);
  WriteCauses(json.Key("label").String(diagnostic.label), "causes", diagnostic.causes);
  json.Key("calls").BeginArray(kLines);
  for (const Location& call : diagnostic.calls) WriteLocation(json, call);
  json.End();
  WriteStrings(json, "notes", diagnostic.notes);
  json.Key("fixes").BeginArray(kLines);
  for (const Fix& fix : diagnostic.fixes) WriteFix(json, fix);
  json.End().Key("rendered").String(RenderDiagnostic(diagnostic)).End();
}

void WriteDiagnostics(JsonWriter& json, std::string_view key, const std::vector<Diagnostic>& list) {
  json.Key(key).BeginArray(kLines);
  for (const Diagnostic& diagnostic : list) WriteDiagnostic(json, diagnostic);
  json.End();
}

void WriteDType(JsonWriter& json, std::optional<DType> dtype) {
  json.Key("dtype");
  dtype ? json.String(NameOf(*dtype)) : json.Null();
}

void WriteTensor(JsonWriter& json, const Graph& graph, const Inference& inference, ValueId value,
                 TensorKind kind, const std::optional<ToldSizes>& told) {
  const Node& producer = graph.node(graph.ProducerOf(value));
  json.BeginObject().Key("name").String(graph.NameOf(value)).Key("kind").String(NameOf(kind));
  json.Key("op");
  producer.is_variable() ? json.Null() : json.String(producer.operation->op);
  json.Key("node").String(producer.name).Key("shape");
  if (const auto shape = inference.ShapeOf(value)) {
    json.BeginArray();
    for (const Dim dim : *shape) {
      if (told && !told->Tells(dim)) {
        json.String("?");
      } else {
        WriteDim(json, dim);
      }
    }
    json.End();
  } else {
    json.Null();
  }
  WriteDType(json, inference.TypeOf(value));
  json.End();
}

void WriteLine(JsonWriter& json, const LineShapes& line) {
  const auto& [source, span] = line.location;
  json.BeginObject().Key("line").Integer(source->PositionOf(span.begin).line);
  json.Key("end_line").Integer(source->PositionOf(span.end).line).Key("shapes").BeginArray();
  for (const auto& [name, dims, dtype] : line.shapes) {
    json.BeginObject().Key("name").String(name).Key("shape");
    if (dims) {
      json.BeginArray();
      for (const DimSpec& dim : *dims) {
        dim.is_constant() ? json.Integer(dim.size())
                          : json.String(dim.is_open() ? "?" : dim.expression());
      }
      json.End();
    } else {
      json.Null();
    }
    WriteDType(json, dtype);
    json.End();
  }
  json.End().Key("more").Bool(line.has_more).Key("tensors").BeginArray();
  for (const ValueId value : line.values) json.Integer(value);
  json.End().End();
}

void WriteField(JsonWriter& json, const ReceptiveField& field) {
  json.Key("receptive_field");
  if (field.reach != Reach::kWindow) {
    field.reach == Reach::kEverything ? json.String("all") : json.Null();
    return;
  }
  json.BeginArray();
  for (const Dim size : field.sizes) WriteDim(json, size);
  json.End();
}

void WriteTotals(JsonWriter& json, const Summary& summary, const ReportContext& context) {
  json.Key("totals").BeginObject();
  WriteTally(json, "parameters", summary.parameters);
  WriteTally(json, "auxiliary", summary.auxiliary);
  WriteTally(json, "multiply_adds", summary.multiply_adds);
  const std::vector<Tally>& peaks = summary.peak_bytes.candidates;
  if (peaks.size() > 1) {
    std::string list;
    for (const Tally& peak : peaks) list += (list.empty() ? "" : ", ") + peak.Formula();
    json.Key("peak_activation_bytes").String("max(" + list + ")");
  } else {
    WriteTally(json, "peak_activation_bytes", peaks[0]);
  }
  json.End();
  if (const auto& batch = context.largest_batch) {
    json.Key("largest_batch").BeginObject().Key("symbol").String(batch->symbol);
    json.Key("size").Integer(batch->size).Key("memory_bytes").Integer(batch->memory_bytes);
    json.Key("weight_bytes").Integer(batch->weight_bytes).End();
  }
}

void WriteLayer(JsonWriter& json, const Node& node, const LayerCost& cost, bool lists_attributes) {
  json.BeginObject().Key("name").String(node.name).Key("op").String(node.operation->op);
  json.Key("inputs").BeginArray();
  for (const ValueId input : node.inputs) json.Integer(input);
  json.End().Key("outputs").BeginArray();
  for (uint32_t i = 0; i < node.output_count(); ++i) json.Integer(node.first_output + i);
  json.End();
  WriteTally(json, "parameters", cost.parameters);
  WriteTally(json, "multiply_adds", cost.multiply_adds);
  WriteField(json, cost.field);
  if (lists_attributes) {
    json.Key("attributes").BeginObject();
    for (const auto& [name, value] : node.operation->attributes) json.Key(name).String(value);
    json.End();
  }
  WriteLocation(json.Key("location"), node.location());
  json.End();
}

void WriteNetwork(JsonWriter& json, const Graph& graph, const Inference& inference,
                  const ReportContext& context, const std::optional<ToldSizes>& told) {
  const Summary summary = Summarize(graph, inference, context.weights);
  json.Key("tensors").BeginArray(kLines);
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    WriteTensor(json, graph, inference, value, summary.kinds[value], told);
  }
  json.End().Key("layers").BeginArray(kLines);
  for (const LayerCost& layer : summary.layers) {
    WriteLayer(json, graph.node(layer.node), layer, context.lists_attributes);
  }
  WriteTotals(json.End(), summary, context);
}

}  // namespace

std::string JsonReport(const Graph& graph, const Inference& inference,
                       const ReportContext& context) {
  JsonWriter json;
  json.BeginObject(kLines).Key("complete").Bool(inference.complete);
  std::optional<ToldSizes> told;
  if (context.marks_open) told.emplace(graph, inference);
  json.Key("symbols").BeginArray();
  for (const std::string& symbol : inference.symbols) {
    if (!told || told->Tells(inference.pool->Named(symbol))) json.String(symbol);
  }
  json.End();
  WriteStrings(json, "requires", inference.requirements);
  WriteStrings(json, "requires_in_words", inference.requirements_in_words);
  if (const auto& square = context.if_square) {
    json.Key("if_square").BeginObject().Key("height").String(square->height);
    WriteStrings(json.Key("width").String(square->width), "requires", square->requirements);
    WriteStrings(json, "requires_in_words", square->requirements_in_words);
    json.End();
  }
  WriteStrings(json, "bounds", inference.bounds);
  json.Key("definitions").BeginArray(kLines);
  for (const auto& [name, expression] : inference.definitions) {
    json.BeginObject().Key("name").String(name).Key("expression").String(expression).End();
  }
  json.End().Key("outputs").BeginArray();
  for (const ValueId output : graph.outputs) json.String(graph.NameOf(output));
  json.End();
  if (!context.is_brief) WriteNetwork(json, graph, inference, context, told);
  if (context.lines) {
    json.Key("lines").BeginArray(kLines);
    for (const LineShapes& line : *context.lines) WriteLine(json, line);
    json.End();
  }
  WriteDiagnostics(json, "errors", inference.errors);
  WriteDiagnostics(json, "warnings", inference.warnings);
  return json.Key("printed").String(context.printed).End().Finish();
}

std::string StoryJson(const TensorStory& story) {
  JsonWriter json;
  json.BeginObject(kLines).Key("tensor").String(story.name).Key("dims");
  if (story.dims) {
    json.BeginArray(kLines);
    for (const DimStory& dim : *story.dims) {
      WriteCauses(json.BeginObject(kLines).Key("size").String(dim.size), "steps", dim.steps);
      json.End();
    }
    json.End();
  } else {
    json.Null();
  }
  WriteStrings(json, "requires_in_words", story.requirements);
  return json.Key("rendered").String(RenderStory(story)).End().Finish();
}

std::string DiagnosticJson(const Diagnostic& diagnostic) {
  JsonWriter json;
  WriteDiagnostic(json, diagnostic);
  return json.Finish();
}

}  // namespace shapewright
