// In WAL mode any connection creates the -wal and -shm files if they are absent, with the database's permissions but
// its own user and group. An application that cannot write those two cannot write at all.
import { spawnSync } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { dirname } from 'node:path'

const SET_GROUP_ID = 0o2000

const groupsByUser = new Map<number, number[]>()

/** Whether someone who can write this file could not write a log that this process creates for it. */
export function wouldLockOutWriters(path: string): boolean {
  const user = process.geteuid?.()
  // Windows has no such owners, and under root SQLite hands the two files to the database's owner.
  if (user === undefined || user === 0 || !isWritable(dirname(path))) return false
  const [file, folder] = [statSync(path), statSync(dirname(path))]
  if (file.mode & constants.S_IWOTH) return false
  if (!(file.mode & constants.S_IWGRP)) return user !== file.uid

  const takesFoldersGroup = folder.mode & SET_GROUP_ID || process.platform !== 'linux'
  const logsGroup = takesFoldersGroup ? folder.gid : process.getegid?.()
  const ownerCanWrite = file.uid === user || file.uid === 0 || groupsOf(file.uid).includes(file.gid)
  return logsGroup !== file.gid || !ownerCanWrite
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}

/** None for a user whom this system does not know. */
function groupsOf(user: number): number[] {
  const ask = (): string => spawnSync('id', ['-G', String(user)], { encoding: 'utf8' }).stdout ?? ''
  const groups = groupsByUser.get(user) ?? (ask().match(/\d+/g) ?? []).map(Number)
  groupsByUser.set(user, groups)
  return groups
}
