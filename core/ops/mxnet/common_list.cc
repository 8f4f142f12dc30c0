#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct Activations;
struct BinaryMaps;
struct Convolutions;
struct Creations;
struct Dense;
struct Draws;
struct Indexings;
struct Joins;
struct Losses;
struct Normalizations;
struct Orderings;
struct Permutations;
struct Poolings;
struct Recurrences;
struct Reductions;
struct Repetitions;
struct Reshapes;
struct Resizings;
struct Sequences;
struct Slicings;
struct Softmaxes;
struct UnaryMaps;

struct CommonFamilies
    : FamilyList<Activations, BinaryMaps, Convolutions, Creations, Dense, Draws, Indexings, Joins,
                 Losses, Normalizations, Orderings, Permutations, Poolings, Recurrences, Reductions,
                 Repetitions, Reshapes, Resizings, Sequences, Slicings, Softmaxes, UnaryMaps> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::CommonFamilies>;
