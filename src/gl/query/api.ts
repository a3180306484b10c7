import * as GL from '../constants/index.ts'
import { instance, int64, uint, uint64 } from '../core/idl.ts'
import { type ApiPart, defineMethod, GETTER } from '../method.ts'
import { defineCreate, defineDelete, defineIs } from '../object-methods.ts'
import { createFence, getSyncParameter, waitOnClient, waitOnServer } from './fences.ts'
import { beginQuery, endQuery, endQueryIfActive, getQuery, getQueryParameter } from './queries.ts'
import { GlQuery, GlSync } from './state.ts'

const query = instance(GlQuery)
const sync = instance(GlSync)

export const QUERY_API = {
  webgl2: {
    createQuery: defineCreate(GlQuery),
    deleteQuery: defineDelete(GlQuery, endQueryIfActive),
    isQuery: defineIs(GlQuery),
    beginQuery: defineMethod([uint, query], beginQuery),
    endQuery: defineMethod([uint], endQuery),
    getQuery: defineMethod([uint, uint], getQuery, GETTER),
    getQueryParameter: defineMethod([query, uint], getQueryParameter, GETTER),
    fenceSync: defineMethod([uint, uint], createFence, GETTER),
    deleteSync: defineDelete(GlSync),
    isSync: defineIs(GlSync),
    clientWaitSync: defineMethod([sync, uint, uint64], waitOnClient, { ...GETTER, errorResult: GL.WAIT_FAILED }),
    waitSync: defineMethod([sync, uint, int64], waitOnServer, { ...GETTER, errorResult: undefined }),
    getSyncParameter: defineMethod([sync, uint], getSyncParameter, GETTER),
  },
} satisfies ApiPart
