// This is how the plugin runs the program. `canary install` writes a file of its own in the place of this one.
export const command = (root: string): string[] => ['sh', `${root}/hooks/canary.sh`, 'mod']
