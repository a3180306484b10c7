// Sync objects. The device behaves as if each command had run when it was recorded, so a fence waits only for the event loop.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { checkRange, throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { hasTickEnded, scheduleTickEnd } from './event-loop.ts'
import { GlSync } from './state.ts'

export function createFence({ owner }: Context, condition: GLenum, flags: number): object {
  if (condition !== GL.SYNC_GPU_COMMANDS_COMPLETE) throwInvalidEnum('condition', condition)
  checkRange('flags', flags, 0, 0)
  const sync = new GlSync(owner)
  sync.endTick = scheduleTickEnd()
  return sync.handle
}

export function waitOnClient(context: Context, sync: GlSync, flags: number, timeout: number): GLenum {
  context.checkObject(sync)
  if (timeout > 0) throwInvalidOperation(`timeout is ${timeout}, and MAX_CLIENT_WAIT_TIMEOUT_WEBGL is 0`)
  if (flags & ~GL.SYNC_FLUSH_COMMANDS_BIT)
    throwInvalidValue(`flags is ${flags}, and must be 0 or SYNC_FLUSH_COMMANDS_BIT`)
  return hasTickEnded(sync.endTick) ? GL.ALREADY_SIGNALED : GL.TIMEOUT_EXPIRED
}

export function waitOnServer(context: Context, sync: GlSync, flags: number, timeout: number): void {
  context.checkObject(sync)
  checkRange('flags', flags, 0, 0)
  if (timeout !== GL.TIMEOUT_IGNORED) throwInvalidValue(`timeout is ${timeout}, and must be TIMEOUT_IGNORED`)
}

const SYNC_PARAMETERS: Record<GLenum, Gated & { get(sync: GlSync): number }> = {
  [GL.OBJECT_TYPE]: { get: () => GL.SYNC_FENCE },
  [GL.SYNC_STATUS]: { get: ({ endTick }) => (hasTickEnded(endTick) ? GL.SIGNALED : GL.UNSIGNALED) },
  [GL.SYNC_CONDITION]: { get: () => GL.SYNC_GPU_COMMANDS_COMPLETE },
  [GL.SYNC_FLAGS]: { get: () => 0 },
}

export function getSyncParameter(context: Context, sync: GlSync, pname: GLenum): number {
  context.checkObject(sync)
  return context.lookUpEnum(SYNC_PARAMETERS, 'pname', pname).get(sync)
}
