/** The build puts these files into the page as strings. */
declare module "samples/*" {
  const text: string;
  export default text;
}
