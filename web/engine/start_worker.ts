/**
 * Starts a module worker from any origin. It must post one message once it listens. Gives undefined
 * where the page may start no worker.
 */
export async function startWorker(path: string): Promise<Worker | undefined> {
  const url = new URL(path, location.href);
  // A worker's own script must have the page's origin, but what that imports need not.
  const relay = `import(${JSON.stringify(url.href)}).catch(reportError)`;
  const script =
    url.origin === origin
      ? url.href
      : URL.createObjectURL(new Blob([relay], { type: 'text/javascript' }));
  try {
    const worker = new Worker(script, { type: 'module' });
    return await new Promise((resolve) => {
      const starting = new AbortController();
      const settle = (event: Event) => {
        starting.abort();
        event.preventDefault();
        if (event.type === 'error') worker.terminate();
        resolve(event.type === 'error' ? undefined : worker);
      };
      worker.addEventListener('message', settle, starting);
      worker.addEventListener('error', settle, starting);
    });
  } catch {
    return undefined;
  } finally {
    URL.revokeObjectURL(script);
  }
}
