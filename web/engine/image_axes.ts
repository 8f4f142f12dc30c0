import type { Dim } from 'shapewright';

/** Where an image's colours go, from the end: last only if the shape leaves no doubt of it. */
export function channelAxis(dims: readonly Dim[] | null): -1 | -3 {
  const holdsColours = (axis: number) => dims?.at(axis) === 1 || dims?.at(axis) === 3;
  return holdsColours(-1) && !holdsColours(-3) ? -1 : -3;
}
