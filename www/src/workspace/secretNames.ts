const SECRET_WORDS =
  /secret|passw|adminpass|token|credential|(private|api|access|shared|signing)[_-]?key|_key$|b64|base64|cloud[_-]?init|(user|custom)[_-]?data|cluster_config|startup-script/i;

/** Whether a variable or a JSON key is named like something secret. */
export const soundsSecret = (name: string): boolean => SECRET_WORDS.test(name);
