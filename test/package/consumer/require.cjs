require('./check.js').check(require('thetahat')).then(console.log);
