// What a test outside the sandbox gets from `@jest/globals`. Fake timers and module mocks are left
// out, because they act only inside the sandbox.
const { fn, spyOn, replaceProperty, restoreAllMocks } = globalThis[Symbol.for('sandbox jest')];

export const jest = { fn, spyOn, replaceProperty, restoreAllMocks };
