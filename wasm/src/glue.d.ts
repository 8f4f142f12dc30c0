// Emscripten writes these beside the compiled package.

declare module '*/infer.module.js' {
  const create: import('./native.js').ModuleFactory<import('./native.js').InferModule>;
  export default create;
}

declare module '*run.module.js' {
  const create: import('./native.js').ModuleFactory<import('./native.js').RunModule>;
  export default create;
}
