import { rmSync } from 'node:fs';

export default function uninstall(): void {
  rmSync(process.env.INSTALLS!, { recursive: true });
}
