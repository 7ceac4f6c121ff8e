import { chromium } from 'playwright-core';

/** playwright-core brings no browser of its own. */
export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
