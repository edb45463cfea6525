import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { DemoBanner } from "@/components/demo/banner";
import { THEME_COOKIE, toTheme } from "@/components/shell/theme";
import { Toasts } from "@/components/shell/toasts";
import { getContext } from "@/lib/http/shared-context";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Gatehouse", template: "%s · Gatehouse" },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  const theme = toTheme((await cookies()).get(THEME_COOKIE)?.value);
  const isDemo = getContext().demo !== undefined;
  return (
    <html lang="en" data-theme={theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className={isDemo ? "[--banner:2rem]" : "[--banner:0px]"}>
        {isDemo && <DemoBanner />}
        {children}
        <Toasts />
      </body>
    </html>
  );
}
