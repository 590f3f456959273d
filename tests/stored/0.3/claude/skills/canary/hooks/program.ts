export const command = (_root: string): string[] => ["/opt/old/bin/canary","mod"]
